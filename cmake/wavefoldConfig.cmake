# find_package(wavefold [COMPONENTS headers plugin]) gives wavefold::headers and wavefold::plugin.

get_filename_component(_wavefold_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)

if(NOT TARGET wavefold::headers)
  add_library(wavefold::headers INTERFACE IMPORTED GLOBAL)
  set_target_properties(wavefold::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_wavefold_prefix}/share/wavefold/include")
endif()

file(GLOB _wavefold_configs RELATIVE "${_wavefold_prefix}" "${_wavefold_prefix}/share/wavefold/clang-*.cfg")
string(REGEX MATCHALL "[0-9]+" _wavefold_majors "${_wavefold_configs}")
if(_wavefold_majors AND NOT TARGET wavefold::plugin AND
   NOT wavefold_FIND_COMPONENTS STREQUAL "headers")
  include("${CMAKE_CURRENT_LIST_DIR}/WavefoldPluginTarget.cmake")
  wavefold_add_plugin_target("${_wavefold_prefix}/share/wavefold" ${_wavefold_majors})
endif()

foreach(_wavefold_part IN LISTS wavefold_FIND_COMPONENTS)
  if(TARGET wavefold::${_wavefold_part})
    set(wavefold_${_wavefold_part}_FOUND TRUE)
  elseif(wavefold_FIND_REQUIRED_${_wavefold_part})
    set(wavefold_FOUND FALSE)
    set(wavefold_NOT_FOUND_MESSAGE "${_wavefold_prefix} has no component '${_wavefold_part}'.")
  endif()
endforeach()
