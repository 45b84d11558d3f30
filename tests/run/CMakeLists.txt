add_executable(wavefold-run WavefoldRun.cpp)
target_link_libraries(wavefold-run PRIVATE wavefold-executor)
