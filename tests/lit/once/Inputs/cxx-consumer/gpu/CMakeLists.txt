enable_language(HIP)
add_executable(in-folder ../../consumer/main.hip)
target_link_libraries(in-folder PRIVATE wavefold::plugin)
