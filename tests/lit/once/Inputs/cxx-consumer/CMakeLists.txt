# A user's project that compiles HIP with its C++ compiler, beside a file of plain C++.
# With WITH_HIP_FOLDER, one folder of it enables CMake's HIP language too.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
find_package(wavefold REQUIRED)

file(WRITE "${PROJECT_BINARY_DIR}/plain.cpp" "int plain() { return 0; }\n")
set_source_files_properties(../consumer/main.hip PROPERTIES
  LANGUAGE CXX COMPILE_OPTIONS "-xhip;--offload-arch=gfx900")
add_executable(consumer ../consumer/main.hip "${PROJECT_BINARY_DIR}/plain.cpp")
target_compile_options(consumer PRIVATE -Werror)
target_link_libraries(consumer PRIVATE wavefold::plugin amdhip64)

if(WITH_HIP_FOLDER)
  add_subdirectory(gpu)
endif()
