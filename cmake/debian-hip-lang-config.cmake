# What CMake's HIP language needs of Debian 12's HIP. Debian's own file lies where CMake 3.25 does
# not look, and puts /usr/include ahead of the C++ library's headers.
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  set_target_properties(hip-lang::device PROPERTIES INTERFACE_LINK_LIBRARIES amdhip64)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
