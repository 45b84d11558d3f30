# Finds the LLVM and Clang to build for, and says how to compile code that uses them.

# Inside another project, that project's HIP compiler is the one to build for. It may be a wrapper
# such as hipcc or ccache, so it is asked where it lives.
set(default_root /usr/lib/llvm-22)
foreach(language CXX HIP)
  if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -print-resource-dir
      OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(REGEX REPLACE "/lib[^/]*/clang/[^/]+$" "" default_root "${resources}")
  endif()
endforeach()
set(WAVEFOLD_LLVM_ROOT "${default_root}" CACHE PATH "Prefix of the LLVM and Clang to build for")

find_package(LLVM QUIET CONFIG PATHS "${WAVEFOLD_LLVM_ROOT}" NO_DEFAULT_PATH)
if(NOT LLVM_FOUND OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/AST")
  message(FATAL_ERROR "${WAVEFOLD_LLVM_ROOT} lacks LLVM's or Clang's development files. Install them "
                      "(on Debian: llvm-N-dev, libclang-N-dev and libclang-cppN-dev), set "
                      "WAVEFOLD_LLVM_ROOT, or turn on WAVEFOLD_HEADERS_ONLY.")
endif()
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "wavefold needs LLVM 19 or later, but ${WAVEFOLD_LLVM_ROOT} holds "
                      "${LLVM_PACKAGE_VERSION}. Set WAVEFOLD_LLVM_ROOT to another prefix.")
elseif(LLVM_VERSION_MAJOR GREATER 24)
  message(WARNING "wavefold is tested with LLVM 19 to 24, and ${WAVEFOLD_LLVM_ROOT} holds "
                  "${LLVM_PACKAGE_VERSION}. Before you use this build, check it with "
                  "${PROJECT_BINARY_DIR}/bin/wavefold-selftest.")
  # What a newer LLVM deprecates still works.
  set(WAVEFOLD_WERROR OFF)
endif()
find_library(WAVEFOLD_CLANG_LIBRARY clang-cpp PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
set(WAVEFOLD_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang")

# The build tree is laid out like an install.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(EXISTS "${LLVM_TOOLS_BINARY_DIR}/ld.lld" AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_link_options("--ld-path=${LLVM_TOOLS_BINARY_DIR}/ld.lld")
endif()

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Both modules hold the passes and may share a process, so neither exports them.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(wavefold-flags INTERFACE)
target_include_directories(wavefold-flags INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(wavefold-flags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(wavefold-flags INTERFACE WAVEFOLD_VERSION="${PROJECT_VERSION}")
target_compile_options(wavefold-flags INTERFACE
  -Wall -Wextra -fno-exceptions
  $<$<CONFIG:>:-O2>
  $<IF:$<BOOL:${WAVEFOLD_ASSERTIONS}>,-UNDEBUG,$<$<NOT:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>>:-DNDEBUG>>
  $<$<BOOL:${WAVEFOLD_WERROR}>:-Werror>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
if(NOT PROJECT_IS_TOP_LEVEL)
  # The modules run in the compiler, which can load no sanitised code and is slowed by a debug build.
  # Nor should the other project's -Werror stop at our code.
  target_compile_options(wavefold-flags INTERFACE -O2 -g0 -fno-sanitize=all -w)
  target_link_options(wavefold-flags INTERFACE -fno-sanitize=all)
endif()

add_library(wavefold-options INTERFACE)
target_link_libraries(wavefold-options INTERFACE wavefold-flags)
# Without shared libraries, a module takes its symbols from the program that loads it.
if(LLVM_LINK_LLVM_DYLIB)
  target_link_libraries(wavefold-options INTERFACE LLVM)
endif()

# wavefold_sources(<variable> <folder>...): the C++ files directly in each folder.
function(wavefold_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# wavefold_compile_by_folder(<target>): compiles the target's files in each folder as one unit.
# Most of a file's time goes into LLVM's headers, so this builds and lints several times as fast.
function(wavefold_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${name})
  endforeach()
endfunction()
