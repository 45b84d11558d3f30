wavefold_sources(sources state instructions loading observers launch)
add_library(wavefold-executor STATIC ${sources})
wavefold_compile_by_folder(wavefold-executor)
target_link_libraries(wavefold-executor PUBLIC wavefold-isa)
target_precompile_headers(wavefold-executor PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/ADT/STLExtras.h> <llvm/Support/Error.h>)

add_subdirectory(runtime)
