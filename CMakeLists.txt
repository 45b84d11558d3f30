cmake_minimum_required(VERSION 3.21)
project(wavefold VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Correct and compact wave-level code for HIP kernels, in an unmodified Clang")

option(WAVEFOLD_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(WAVEFOLD_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(WavefoldLLVM)

add_subdirectory(headers)
add_subdirectory(lowering)
add_subdirectory(backend-passes)
add_subdirectory(clang-plugin)
add_subdirectory(tools/report)

if(WAVEFOLD_TESTS)
  include(WavefoldHip)
  enable_testing()
  add_subdirectory(tests)
endif()
