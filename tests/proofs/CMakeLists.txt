find_library(WAVEFOLD_Z3 z3 REQUIRED)

wavefold_sources(sources .)
add_executable(wavefold-proofs ${sources})
wavefold_compile_by_folder(wavefold-proofs)
target_link_libraries(wavefold-proofs PRIVATE wavefold-passes GTest::gtest_main ${WAVEFOLD_Z3})
add_test(NAME proofs COMMAND wavefold-proofs --gtest_brief=1)
