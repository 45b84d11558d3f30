cmake_minimum_required(VERSION 3.21)
project(wavefold VERSION 0.1.0 LANGUAGES NONE
  DESCRIPTION "Correct and compact wave-level code for HIP kernels, in an unmodified Clang")

option(WAVEFOLD_HEADERS_ONLY "Provide only the device headers, which need no LLVM" OFF)
option(WAVEFOLD_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(WAVEFOLD_TESTS "Build the tests and the examples" OFF)
option(WAVEFOLD_ASSERTIONS "Check invariants at run time, which makes compiles slower" OFF)
option(WAVEFOLD_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
add_subdirectory(headers)

if(NOT WAVEFOLD_HEADERS_ONLY)
  enable_language(C CXX)
  include(WavefoldLLVM)
  add_subdirectory(isa)
  add_subdirectory(lowering)
  add_subdirectory(backend-passes)
  add_subdirectory(clang-plugin)
  include(WavefoldConfigFile)

  if(WAVEFOLD_TOOLS OR WAVEFOLD_TESTS)
    add_subdirectory(executor)
    add_library(wavefold-process STATIC tools/Process.cpp)
    target_link_libraries(wavefold-process PUBLIC wavefold-options)
    add_subdirectory(tools/selftest)
  endif()
  # The tools need Clang as a shared library, which ROCm's own build lacks.
  if(WAVEFOLD_TOOLS AND LLVM_LINK_LLVM_DYLIB)
    add_subdirectory(tools)
  endif()

  if(WAVEFOLD_TESTS)
    include(WavefoldHip)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(WavefoldPackage)
endif()
