# Defines wavefold::plugin, which carries the config file that fits each of a project's compilers.

# Sets <result> to "ID;VERSION" of the language's compiler, in whichever folder enables it.
function(wavefold_find_compiler result language folder)
  get_directory_property(id DIRECTORY "${folder}" DEFINITION CMAKE_${language}_COMPILER_ID)
  get_directory_property(version DIRECTORY "${folder}" DEFINITION CMAKE_${language}_COMPILER_VERSION)
  set(found ${id} ${version})
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    if(NOT found)
      wavefold_find_compiler(found ${language} "${child}")
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# wavefold_check_compiler(<major>...)
function(wavefold_check_compiler)
  # Without CMake's HIP language, a project compiles HIP with its C++ compiler.
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(language CXX)
  if(";${enabled};" MATCHES ";HIP;")
    set(language HIP)
  endif()
  wavefold_find_compiler(compiler ${language} "${CMAKE_SOURCE_DIR}")
  list(JOIN compiler " " compiler)
  list(JOIN ARGN "|" any_major)
  if(NOT compiler MATCHES "^Clang (${any_major})\\.")
    list(JOIN ARGN " or " built)
    message(FATAL_ERROR
      "wavefold was built for Clang ${built}, but this project's ${language} compiler is ${compiler}. "
      "Set CMAKE_${language}_COMPILER to such a Clang, build wavefold for this one, or use "
      "find_package(wavefold COMPONENTS headers).")
  endif()
endfunction()

# wavefold_add_plugin_target(<folder of the config files> <major>...)
function(wavefold_add_plugin_target share)
  add_library(wavefold::plugin INTERFACE IMPORTED GLOBAL)
  set_property(TARGET wavefold::plugin PROPERTY INTERFACE_LINK_LIBRARIES wavefold::headers)
  # A project with the HIP language may still compile with -x hip, or link device code, as C++.
  foreach(language HIP CXX)
    foreach(major IN LISTS ARGN)
      math(EXPR next "${major} + 1")
      set(version "$<${language}_COMPILER_VERSION>")
      set(fits "$<VERSION_GREATER_EQUAL:${version},${major}>,$<VERSION_LESS:${version},${next}>")
      foreach(step COMPILE LINK)
        set_property(TARGET wavefold::plugin APPEND PROPERTY INTERFACE_${step}_OPTIONS
          "$<$<AND:$<${step}_LANG_AND_ID:${language},Clang>,${fits}>:--config=${share}/clang-${major}.cfg>")
      endforeach()
    endforeach()
  endforeach()
  # The project may still call enable_language(HIP).
  list(JOIN ARGN " " majors)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL wavefold_check_compiler ${majors})")
endfunction()
