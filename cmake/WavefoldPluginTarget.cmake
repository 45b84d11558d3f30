# Makes an interface target carry the config file that fits the project's HIP compiler.

function(wavefold_attach_config target share)
  # Without CMake's HIP language, a project compiles HIP with its C++ compiler.
  set(language CXX)
  if(CMAKE_HIP_COMPILER_LOADED)
    set(language HIP)
  endif()
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
  set(config "${share}/clang-${major}.cfg")
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang" OR NOT EXISTS "${config}")
    file(GLOB built RELATIVE "${share}" "${share}/clang-*.cfg")
    string(REGEX MATCHALL "[0-9]+" built "${built}")
    list(JOIN built " or " built)
    message(FATAL_ERROR
      "wavefold was built for Clang ${built}, but this project's ${language} compiler is "
      "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}. "
      "Set CMAKE_${language}_COMPILER to such a Clang, build wavefold for this one, or use "
      "find_package(wavefold COMPONENTS headers).")
  endif()
  set_target_properties(${target} PROPERTIES
    INTERFACE_LINK_LIBRARIES wavefold::headers
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:${language}>:--config=${config}>"
    INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:${language}>:--config=${config}>")
endfunction()

function(wavefold_set_up_plugin target share)
  if(CMAKE_HIP_COMPILER_LOADED)
    wavefold_attach_config(${target} "${share}")
  else()
    # The project may still call enable_language(HIP).
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                              CALL wavefold_attach_config ${target} [[${share}]])")
  endif()
endfunction()
