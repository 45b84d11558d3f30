wavefold_sources(sources common trial lanes lanes/reduce blocks bits packed formats waves machine shields pipeline)
add_library(wavefold-passes STATIC ${sources})
wavefold_compile_by_folder(wavefold-passes)
target_link_libraries(wavefold-passes PUBLIC wavefold-lowering)
target_precompile_headers(wavefold-passes REUSE_FROM wavefold-lowering)

add_library(wavefold-load OBJECT entry/Load.cpp)
target_link_libraries(wavefold-load PUBLIC wavefold-passes ${CMAKE_DL_LIBS})

# wavefold_module(<target> <source>...): lib/<target>-<LLVM major>.so, with all the passes in it.
function(wavefold_module target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE wavefold-load)
  # LLVM keeps pointers into the module until the process ends.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${target}-${LLVM_VERSION_MAJOR})
endfunction()

wavefold_module(wavefold-llvm entry/PassPlugin.cpp)
