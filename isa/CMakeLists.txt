wavefold_sources(sources .)
add_library(wavefold-isa STATIC ${sources})
wavefold_compile_by_folder(wavefold-isa)
target_link_libraries(wavefold-isa PUBLIC wavefold-options)
