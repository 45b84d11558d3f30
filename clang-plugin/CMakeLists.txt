# The plugin carries the prelude's text, so that it needs no include path.
foreach(name builtins.h wave_size_macros.h)
  set(header "${PROJECT_SOURCE_DIR}/headers/wavefold/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  file(READ "${header}" text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"prelude(@text@)prelude\"\n" @ONLY)
endforeach()

# An object library, because its attributes register themselves and nothing names them.
wavefold_sources(sources . analysis checks shapes source)
add_library(wavefold-frontend OBJECT ${sources})
wavefold_compile_by_folder(wavefold-frontend)
target_include_directories(wavefold-frontend PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(wavefold-frontend PUBLIC wavefold-lowering)
if(LLVM_LINK_LLVM_DYLIB)
  target_link_libraries(wavefold-frontend PUBLIC "${WAVEFOLD_CLANG_LIBRARY}")
endif()
target_precompile_headers(wavefold-frontend PRIVATE Precompiled.h)

wavefold_module(wavefold-plugin entry/Plugin.cpp)
target_link_libraries(wavefold-plugin PRIVATE wavefold-frontend)
target_precompile_headers(wavefold-plugin REUSE_FROM wavefold-frontend)
set_target_properties(wavefold-plugin PROPERTIES DEFINE_SYMBOL "")

add_library(wavefold-clang MODULE entry/Loader.cpp)
add_dependencies(wavefold-clang wavefold-plugin)
target_link_libraries(wavefold-clang PRIVATE wavefold-flags ${CMAKE_DL_LIBS})
set_target_properties(wavefold-clang PROPERTIES PREFIX "" OUTPUT_NAME wavefold-clang-${LLVM_VERSION_MAJOR})
