wavefold_sources(sources .)
add_executable(wavefold-rewrite ${sources})
target_link_libraries(wavefold-rewrite PRIVATE wavefold-tool-support wavefold-frontend)
set_property(SOURCE Passes.cpp PROPERTY COMPILE_DEFINITIONS "WAVEFOLD_CLANG=\"${WAVEFOLD_CLANG}\"")
# -fPIC, as the precompiled header has it, rather than -fPIE.
set_target_properties(wavefold-rewrite PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(wavefold-rewrite PRIVATE -fPIC)
target_precompile_headers(wavefold-rewrite REUSE_FROM wavefold-frontend)
