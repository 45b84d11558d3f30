add_subdirectory(report)
add_subdirectory(rewrite)
