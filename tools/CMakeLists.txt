add_library(wavefold-commands STATIC HipCommand.cpp)
target_link_libraries(wavefold-commands PUBLIC wavefold-options "${WAVEFOLD_CLANG_LIBRARY}")

add_subdirectory(report)
add_subdirectory(rewrite)
