wavefold_sources(sources .)
add_executable(wavefold-rewrite ${sources})
wavefold_compile_by_folder(wavefold-rewrite)
target_link_libraries(wavefold-rewrite PRIVATE wavefold-tool-support wavefold-frontend)
target_compile_definitions(wavefold-rewrite PRIVATE WAVEFOLD_CLANG="${WAVEFOLD_CLANG}")
# -fPIC, as the precompiled header has it, rather than -fPIE.
set_target_properties(wavefold-rewrite PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(wavefold-rewrite PRIVATE -fPIC)
target_precompile_headers(wavefold-rewrite REUSE_FROM wavefold-frontend)
