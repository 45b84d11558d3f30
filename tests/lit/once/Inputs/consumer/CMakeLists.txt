# A user's project. With WAVEFOLD_GIT it fetches wavefold; otherwise it finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX HIP)

if(WAVEFOLD_GIT)
  include(FetchContent)
  FetchContent_Declare(wavefold GIT_REPOSITORY "${WAVEFOLD_GIT}" GIT_TAG "${WAVEFOLD_TAG}")
  FetchContent_MakeAvailable(wavefold)
else()
  find_package(wavefold 0.1 REQUIRED)
endif()

add_executable(consumer main.hip)
target_link_libraries(consumer PRIVATE wavefold::plugin)

add_library(kernels STATIC EXCLUDE_FROM_ALL main.hip)
target_link_libraries(kernels PRIVATE wavefold::plugin)
install(TARGETS kernels EXPORT kernels OPTIONAL)
install(EXPORT kernels DESTINATION lib/cmake/kernels)
