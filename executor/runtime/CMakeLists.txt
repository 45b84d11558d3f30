# What the runtime shares with wavefold-verify.
add_library(wavefold-runtime-support STATIC FatBinary.cpp Journal.cpp)
target_link_libraries(wavefold-runtime-support PUBLIC wavefold-options)

wavefold_sources(sources . api)
list(FILTER sources EXCLUDE REGEX "/(FatBinary|Journal)\\.cpp$")
add_library(wavefold-hip SHARED ${sources})
wavefold_compile_by_folder(wavefold-hip)
target_link_libraries(wavefold-hip PRIVATE wavefold-executor wavefold-runtime-support)
target_precompile_headers(wavefold-hip PRIVATE Device.h <llvm/ADT/StringExtras.h>)
set(libraries wavefold-hip)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS api/HipFunctions.txt)
file(STRINGS api/HipFunctions.txt names REGEX "^[^#]")
string(REGEX MATCHALL "[^ ;]+" names "${names}")
list(TRANSFORM names REPLACE "^(hiprtc.*|_Z[0-9]+hiprtc.*)$" "HIPRTC_FUNCTION(\\1)")
list(TRANSFORM names REPLACE "^([^H].*)$" "HIP_FUNCTION(\\1)")
list(JOIN names "\n" functions)
file(CONFIGURE OUTPUT HipFunctions.inc CONTENT "${functions}\n")
target_include_directories(wavefold-hip PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_property(SOURCE api/Lacking.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# A program asks the loader for libamdhip64.so.N, and for symbol versions in it. Empty libraries
# of those names and versions satisfy it, so that no real runtime is needed or loaded.
set(versions "hip_profiler_ext {};\n")
foreach(major RANGE 4 7)
  foreach(minor RANGE 20)
    string(APPEND versions "hip_${major}.${minor} {};\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT versions.map CONTENT "${versions}")
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
# hipRTC opens the name without a number, to ask which GPU to compile for.
foreach(major 5 6 7 any)
  string(REPLACE ".any" "" soname "libamdhip64.so.${major}")
  add_library(wavefold-hip-${major} SHARED "${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp")
  # The dependency starts the runtime before any library of the program's that registers kernels.
  target_link_libraries(wavefold-hip-${major} PRIVATE wavefold-hip)
  set_target_properties(wavefold-hip-${major} PROPERTIES NO_SONAME ON)
  target_link_options(wavefold-hip-${major} PRIVATE
    "LINKER:--no-as-needed,-soname,${soname}"
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map")
  list(APPEND libraries wavefold-hip-${major})
endforeach()

set_target_properties(${libraries} PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/wavefold")
set(WAVEFOLD_RUNTIME_LIBRARIES ${libraries} CACHE INTERNAL "What wavefold-verify preloads")
