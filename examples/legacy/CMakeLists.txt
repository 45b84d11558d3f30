# A project with old spellings and wave64 bugs, for wavefold-rewrite to migrate. It stands alone:
# docs/rewrite.md has the commands.
cmake_minimum_required(VERSION 3.21)
project(legacy LANGUAGES CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(GPU_TARGETS gfx90a gfx1100 CACHE STRING "The GPUs to build for")
list(TRANSFORM GPU_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE gpu_flags)

add_library(legacy STATIC compact.hip statistics.hip)
set_source_files_properties(compact.hip statistics.hip PROPERTIES LANGUAGE CXX)
target_compile_options(legacy PRIVATE -xhip ${gpu_flags})
