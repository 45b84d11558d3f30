wavefold_sources(sources .)
add_executable(wavefold-unit-tests ${sources})
wavefold_compile_by_folder(wavefold-unit-tests)
target_link_libraries(wavefold-unit-tests PRIVATE wavefold-passes GTest::gtest)
target_precompile_headers(wavefold-unit-tests PRIVATE
  "${PROJECT_SOURCE_DIR}/lowering/Precompiled.h" <gtest/gtest.h>)
add_test(NAME unit COMMAND wavefold-unit-tests)
