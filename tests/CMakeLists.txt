find_package(GTest REQUIRED)

# The tests' time goes into Clang, Z3 and the executor. Their own code takes longer to optimise than
# to run.
add_compile_options(-O0)

# Libraries first.
add_subdirectory(support)
add_subdirectory(measure)

add_subdirectory(execution)
add_subdirectory(lit)
add_subdirectory(proofs)
add_subdirectory(random)
add_subdirectory(run)
add_subdirectory(unit)

# It also fails for a rule or a fault that has no kernel in rules/ or shields/.
add_test(NAME selftest COMMAND wavefold-selftest)
