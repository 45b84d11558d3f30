add_library(wavefold-tool-support STATIC HipCommand.cpp OutputFile.cpp)
target_link_libraries(wavefold-tool-support PUBLIC wavefold-options "${WAVEFOLD_CLANG_LIBRARY}")

add_subdirectory(report)
add_subdirectory(rewrite)
add_subdirectory(verify)
