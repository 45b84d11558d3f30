# The page carries its style and script, so that it is one file.
foreach(name page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
  file(READ ${name} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"page(@text@)page\"\n" @ONLY)
endforeach()

wavefold_sources(sources . run)
add_executable(wavefold-report ${sources})
wavefold_compile_by_folder(wavefold-report)
target_include_directories(wavefold-report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(wavefold-report PRIVATE wavefold-executor wavefold-process wavefold-tool-support)
target_compile_definitions(wavefold-report PRIVATE WAVEFOLD_CLANG="${WAVEFOLD_CLANG}")
add_dependencies(wavefold-report wavefold-config)
