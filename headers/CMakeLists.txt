# The build tree is laid out like an install.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/wavefold" "${PROJECT_BINARY_DIR}/include/wavefold"
  SYMBOLIC)

add_library(wavefold-headers INTERFACE)
add_library(wavefold::headers ALIAS wavefold-headers)
target_include_directories(wavefold-headers SYSTEM INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
