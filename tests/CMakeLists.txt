find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(executor)
add_subdirectory(support)
add_subdirectory(execution)

add_subdirectory(unit)
add_subdirectory(lit)
add_subdirectory(random)
