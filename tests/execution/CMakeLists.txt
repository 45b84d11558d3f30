wavefold_sources(files .)
wavefold_add_kernel_tests(execution ${files})

target_compile_definitions(execution-RunCommand PRIVATE "WAVEFOLD_RUN=\"$<TARGET_FILE:wavefold-run>\"")
foreach(test Porting Rewrite)
  target_compile_definitions(execution-${test} PRIVATE
    "WAVEFOLD_REWRITE=\"${PROJECT_BINARY_DIR}/bin/wavefold-rewrite\"")
endforeach()
target_compile_definitions(execution-Porting PRIVATE WAVEFOLD_HIP_MAJOR=${hip_major})
target_link_libraries(execution-Examples PRIVATE wavefold-figures)
target_compile_definitions(execution-CurrentHip PRIVATE WAVEFOLD_HIP_MAJOR=${hip_major})
target_link_libraries(execution-Shields PRIVATE wavefold-sample)
target_compile_definitions(execution-Shields PRIVATE
  "WAVEFOLD_CLANG=\"${WAVEFOLD_CLANG}\"" "WAVEFOLD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
