find_package(GTest REQUIRED)

# Libraries first.
add_subdirectory(support)
add_subdirectory(measure)

add_subdirectory(execution)
add_subdirectory(lit)
add_subdirectory(proofs)
add_subdirectory(random)
add_subdirectory(run)
add_subdirectory(unit)
