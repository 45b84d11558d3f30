# What the runtime shares with wavefold-verify.
set(shared_sources FatBinary.cpp Journal.cpp)
add_library(wavefold-runtime-support STATIC ${shared_sources})
target_link_libraries(wavefold-runtime-support PUBLIC wavefold-options)

wavefold_sources(sources . api)
list(TRANSFORM shared_sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
list(REMOVE_ITEM sources ${shared_sources})
add_library(wavefold-hip SHARED ${sources})
wavefold_compile_by_folder(wavefold-hip)
target_link_libraries(wavefold-hip PRIVATE wavefold-executor wavefold-runtime-support)
target_precompile_headers(wavefold-hip PRIVATE Device.h <llvm/ADT/StringExtras.h>)
set(libraries wavefold-hip)

# A program asks the loader for libamdhip64.so.N, and for symbol versions in it. Empty libraries
# of those names and versions satisfy it, so that no real runtime is needed or loaded.
set(versions "")
foreach(major RANGE 4 7)
  foreach(minor RANGE 20)
    string(APPEND versions "hip_${major}.${minor} {};\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT versions.map CONTENT "${versions}")
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
foreach(major 5 6 7)
  add_library(wavefold-hip-${major} SHARED "${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp")
  # The dependency starts the runtime before any library of the program's that registers kernels.
  target_link_libraries(wavefold-hip-${major} PRIVATE wavefold-hip)
  set_target_properties(wavefold-hip-${major} PROPERTIES NO_SONAME ON)
  target_link_options(wavefold-hip-${major} PRIVATE
    "LINKER:--no-as-needed,-soname,libamdhip64.so.${major}"
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map")
  list(APPEND libraries wavefold-hip-${major})
endforeach()

set_target_properties(${libraries} PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/wavefold")
set(WAVEFOLD_RUNTIME_LIBRARIES ${libraries} CACHE INTERNAL "What wavefold-verify preloads")
