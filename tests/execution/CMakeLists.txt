wavefold_sources(files .)
wavefold_add_kernel_tests(execution ${files})
