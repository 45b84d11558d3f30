wavefold_sources(sources .)
add_executable(wavefold-verify ${sources})
target_link_libraries(wavefold-verify PRIVATE wavefold-runtime-support wavefold-tool-support)
add_dependencies(wavefold-verify ${WAVEFOLD_RUNTIME_LIBRARIES})
