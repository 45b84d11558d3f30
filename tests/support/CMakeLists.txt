# Compiling kernels, which needs no GoogleTest.
add_library(wavefold-compile STATIC Compile.cpp)
target_link_libraries(wavefold-compile PUBLIC wavefold-executor wavefold-process)
list(JOIN WAVEFOLD_ARCHS " " archs)
list(JOIN WAVEFOLD_FURTHER_ARCHS " " further_archs)
target_compile_definitions(wavefold-compile PRIVATE
  "WAVEFOLD_ARCHS=\"${archs}\""
  "WAVEFOLD_FURTHER_ARCHS=\"${further_archs}\""
  "WAVEFOLD_CLANG=\"${WAVEFOLD_CLANG}\""
  "WAVEFOLD_CONFIG=\"${PROJECT_BINARY_DIR}/share/wavefold/clang-${LLVM_VERSION_MAJOR}.cfg\""
  "WAVEFOLD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  "WAVEFOLD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

add_library(wavefold-test-support STATIC Program.cpp)
target_link_libraries(wavefold-test-support PUBLIC wavefold-compile GTest::gtest_main)
target_precompile_headers(wavefold-test-support PRIVATE Program.h <llvm/ADT/StringExtras.h>)

# wavefold_add_kernel_tests(<prefix> <file>...): one program and one ctest entry for each
# GoogleTest file, so that its tests share their compiled kernels. The target is <prefix>-<stem>.
function(wavefold_add_kernel_tests prefix)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM stem)
    set(target ${prefix}-${stem})
    add_executable(${target} "${file}")
    target_link_libraries(${target} PRIVATE wavefold-test-support)
    # -fPIC, as the precompiled header has it, rather than -fPIE.
    set_target_properties(${target} PROPERTIES
      POSITION_INDEPENDENT_CODE OFF RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    target_compile_options(${target} PRIVATE -fPIC)
    target_precompile_headers(${target} REUSE_FROM wavefold-test-support)
    add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  endforeach()
endfunction()
