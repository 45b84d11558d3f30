wavefold_sources(sources .)
add_library(wavefold-lowering STATIC ${sources})
target_link_libraries(wavefold-lowering PUBLIC wavefold-options)
target_precompile_headers(wavefold-lowering PRIVATE Precompiled.h)
