# cmake --install, and CPack's .deb and tarball. Every path inside is relative to the prefix.

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/wavefoldConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/wavefoldConfig.cmake cmake/WavefoldPluginTarget.cmake
              "${PROJECT_BINARY_DIR}/wavefoldConfigVersion.cmake"
        DESTINATION share/cmake/wavefold)
install(DIRECTORY headers/wavefold DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/wavefold/include" DESTINATION share/wavefold)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/wavefold)
install(DIRECTORY docs DESTINATION share/doc/wavefold)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The wavefold maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A Clang plugin, LLVM passes, device headers and tools for AMD GPUs.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PACKAGE_FILE_NAME wavefold-${PROJECT_VERSION}-headers)

if(NOT WAVEFOLD_HEADERS_ONLY)
  set(n ${LLVM_VERSION_MAJOR})
  if(WAVEFOLD_ASSERTIONS)
    install(CODE [[message(WARNING "This build has assertions, which make compiles slower. "
      "To install or package it without them, first run scripts/build.sh with WAVEFOLD_ASSERTIONS=OFF.")]])
  endif()
  install(TARGETS wavefold-clang wavefold-plugin wavefold-llvm DESTINATION lib)
  install(FILES ${WAVEFOLD_CONFIG_FILES} DESTINATION share/wavefold)
  foreach(tool wavefold-report wavefold-rewrite wavefold-verify)
    if(TARGET ${tool})
      install(TARGETS ${tool} DESTINATION bin)
    endif()
  endforeach()
  if(TARGET wavefold-verify)
    install(TARGETS ${WAVEFOLD_RUNTIME_LIBRARIES} DESTINATION lib/wavefold)
  endif()
  set(CPACK_PACKAGE_FILE_NAME wavefold-${PROJECT_VERSION}-llvm${n}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${n}, clang-tools-${n}, lld-${n}, libclang-cpp${n}")
endif()

include(CPack)
