# The build tree is laid out like an install.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/wavefold" "${PROJECT_BINARY_DIR}/include/wavefold"
  SYMBOLIC)

# The folder for -isystem holds nothing else. /usr/include there would break the C++ library, and
# any shared prefix would put its other headers ahead of the system's.
set(search_path "${PROJECT_BINARY_DIR}/share/wavefold/include")
file(MAKE_DIRECTORY "${search_path}")
file(CREATE_LINK ../../../include/wavefold "${search_path}/wavefold" SYMBOLIC)

# Imported, so that a project that fetches wavefold can export its own targets.
add_library(wavefold::headers INTERFACE IMPORTED GLOBAL)
target_include_directories(wavefold::headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
