# share/wavefold/clang-N.cfg and hiprtc-N.cfg, and the wavefold::plugin of a project that includes this source tree.

set(share "${PROJECT_BINARY_DIR}/share/wavefold")
set(WAVEFOLD_CONFIG_FILES "${share}/clang-${LLVM_VERSION_MAJOR}.cfg"
                          "${share}/hiprtc-${LLVM_VERSION_MAJOR}.cfg"
                          "${share}/build-id-${LLVM_VERSION_MAJOR}.h")
foreach(host clang hiprtc)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/${host}.cfg.in" "${share}/${host}-${LLVM_VERSION_MAJOR}.cfg" @ONLY)
endforeach()

add_custom_command(OUTPUT "${share}/build-id-${LLVM_VERSION_MAJOR}.h" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=$<TARGET_FILE:wavefold-plugin>;$<TARGET_FILE:wavefold-llvm>"
          "-DOUTPUT=${share}/build-id-${LLVM_VERSION_MAJOR}.h"
          -P "${CMAKE_CURRENT_LIST_DIR}/WriteBuildId.cmake"
  DEPENDS wavefold-clang wavefold-plugin wavefold-llvm "${CMAKE_CURRENT_LIST_DIR}/WriteBuildId.cmake")
add_custom_target(wavefold-config ALL DEPENDS ${WAVEFOLD_CONFIG_FILES})

if(NOT PROJECT_IS_TOP_LEVEL)
  include(WavefoldPluginTarget)
  wavefold_add_plugin_target("${share}" ${LLVM_VERSION_MAJOR})
  add_dependencies(wavefold::plugin wavefold-config)
endif()
