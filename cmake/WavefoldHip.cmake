# Writes hip.cfg, the flags with which stock Clang finds HIP on this system, and sets
# WAVEFOLD_ARCHS to the supported GPUs that both this Clang and the device libraries know.

set(WAVEFOLD_ROCM_PATH "/usr" CACHE PATH "Prefix of the HIP headers and libamdhip64")
set(WAVEFOLD_HIP_HEADERS "" CACHE PATH "Folder with hip/hip_runtime.h; empty for that of WAVEFOLD_ROCM_PATH")
set(WAVEFOLD_DEVICE_LIBS "" CACHE PATH "Folder with ockl.bc; empty to search WAVEFOLD_ROCM_PATH")

set(hip_headers "${WAVEFOLD_ROCM_PATH}/include")
if(WAVEFOLD_HIP_HEADERS)
  set(hip_headers "${WAVEFOLD_HIP_HEADERS}")
  if(NOT EXISTS "${hip_headers}/hip/hip_version.h")
    message(FATAL_ERROR "WAVEFOLD_HIP_HEADERS is ${hip_headers}, which has no hip/hip_version.h.")
  endif()
endif()

# Debian keeps newer device libraries beside the Clang that built them. A later Clang reads them too.
set(beside_clang "")
foreach(major RANGE 17 ${LLVM_VERSION_MAJOR})
  list(PREPEND beside_clang "${WAVEFOLD_ROCM_PATH}/lib/llvm-${major}/lib/clang/${major}/amdgcn/bitcode")
endforeach()
find_file(ockl ockl.bc NO_CACHE NO_DEFAULT_PATH
  PATHS "${WAVEFOLD_DEVICE_LIBS}" "${WAVEFOLD_ROCM_PATH}/amdgcn/bitcode" ${beside_clang}
        "${WAVEFOLD_ROCM_PATH}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode")
if(NOT ockl OR NOT EXISTS "${hip_headers}/hip/hip_version.h")
  message(FATAL_ERROR "The tests need HIP's headers and the ROCm device libraries, which are not "
                      "under ${WAVEFOLD_ROCM_PATH}. Run scripts/setup.sh, or set WAVEFOLD_ROCM_PATH.")
endif()
cmake_path(GET ockl PARENT_PATH device_libs)
file(STRINGS "${hip_headers}/hip/hip_version.h" hip_major REGEX "define HIP_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" hip_major "${hip_major}")

set(hip_flags "\"--rocm-path=${WAVEFOLD_ROCM_PATH}\"")
if(NOT hip_headers STREQUAL "/usr/include")
  # Clang searches ROCm's headers last, and would find a distribution's HIP first.
  list(APPEND hip_flags "-isystem \"${hip_headers}\"")
endif()
if(NOT WAVEFOLD_ROCM_PATH STREQUAL "/usr")
  list(APPEND hip_flags "\"-L${WAVEFOLD_ROCM_PATH}/lib\"" "\"-Wl,-rpath,${WAVEFOLD_ROCM_PATH}/lib\"")
elseif(LLVM_VERSION_MAJOR GREATER_EQUAL 23)
  # Clang would link /usr/lib/libamdhip64.so, which is not where a distribution keeps it.
  list(APPEND hip_flags -no-hip-rt)
endif()
if(WAVEFOLD_HIP_HEADERS)
  # They may be newer than libamdhip64. A call that it lacks is then looked up when it is made.
  list(APPEND hip_flags -Wl,--unresolved-symbols=ignore-in-object-files,--export-dynamic,-z,lazy)
endif()
if(NOT EXISTS "${device_libs}/oclc_abi_version_600.bc")
  list(APPEND hip_flags -mcode-object-version=5)
endif()
if(EXISTS "${WAVEFOLD_LLVM_ROOT}/conda-meta")
  # conda's Clang would use its own C and C++ libraries, which the system's HIP does not fit.
  list(APPEND hip_flags --sysroot=/ --gcc-toolchain=/usr --target=${CMAKE_LIBRARY_ARCHITECTURE})
endif()
file(STRINGS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/__clang_hip_libdevice_declares.h"
  declares_rcp REGEX "__llvm_amdgcn_rcp_2f16")
if(hip_major LESS 6 AND NOT declares_rcp)
  # HIP 5's fp16 header calls two functions that Clang no longer declares.
  list(APPEND hip_flags -D__llvm_amdgcn_rcp_f16=__builtin_amdgcn_rcph
                        "-D__llvm_amdgcn_rcp_2f16(x)=(1/(x))")
endif()
if(LLVM_VERSION_MAJOR GREATER_EQUAL 23)
  # The hip_fp16.h of ROCm 7.2 and before expects Clang to declare these, which it did up to version 22.
  set(half _Float16)
  set(pair __wavefold_halves)
  set(functions "${half} __ocml_fma_f16(${half}, ${half}, ${half})"
    "${pair} __ocml_fma_2f16(${pair}, ${pair}, ${pair})" "__wavefold_shorts __ocml_isinf_2f16(${pair})"
    "float __ockl_fdot2(${pair}, ${pair}, float, bool)")
  foreach(name cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt)
    list(APPEND functions "${half} __ocml_${name}_f16(${half})" "${pair} __ocml_${name}_2f16(${pair})")
  endforeach()
  list(TRANSFORM functions PREPEND "extern \"C\" __attribute__((device)) ")
  list(JOIN functions ";\n" functions)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/half-maths.h" CONTENT "#ifdef __HIP__
#pragma GCC system_header
typedef ${half} ${pair} __attribute__((ext_vector_type(2)));
typedef short __wavefold_shorts __attribute__((ext_vector_type(2)));
${functions};
#endif
")
  # A plain -include would keep the user's own from being a precompiled header.
  list(APPEND hip_flags "-Xclang -include -Xclang \"${PROJECT_BINARY_DIR}/half-maths.h\"")
endif()

# HIP 5.2's __syncthreads needs a function from Debian's hip.bc, a file that newer Clangs do not
# link. Merging it into ockl.bc keeps it out of host compiles, which -Xclang would not.
# --override keeps the functions that nothing calls yet.
set(debian_libs "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode")
if(hip_major LESS 6 AND EXISTS "${debian_libs}/hip.bc")
  set(additions --override "${debian_libs}/hip.bc")
  if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
    # Clang 22 no longer links this constant, which Debian's maths library reads.
    list(APPEND additions --override "${debian_libs}/oclc_daz_opt_off.bc")
  endif()
  set(staged "${PROJECT_BINARY_DIR}/device-libs")
  file(REMOVE_RECURSE "${staged}")
  file(COPY "${device_libs}/" DESTINATION "${staged}" PATTERN ockl.bc EXCLUDE)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-link" --suppress-warnings -o "${staged}/ockl.bc"
            "${ockl}" --override "${ockl}" ${additions})
  set(device_libs "${staged}")
endif()
list(APPEND hip_flags "\"--rocm-device-lib-path=${device_libs}\"")
list(JOIN hip_flags "\n" hip_flags)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/hip.cfg" CONTENT "${hip_flags}\n")

# rocm-root is the CMAKE_HIP_COMPILER_ROCM_ROOT of a project that is built with hip.cfg.
# An earlier link must go, or the file would be written through it into that ROCm.
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/rocm-root")
if(WAVEFOLD_ROCM_PATH STREQUAL "/usr")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/debian-hip-lang-config.cmake"
                 "${PROJECT_BINARY_DIR}/rocm-root/lib/cmake/hip-lang/hip-lang-config.cmake" COPYONLY)
else()
  file(CREATE_LINK "${WAVEFOLD_ROCM_PATH}" "${PROJECT_BINARY_DIR}/rocm-root" SYMBOLIC)
endif()

# Each is GPU:FIRST_LLVM. The further ones run only the tests that name them, and those need no HIP.
set(WAVEFOLD_ARCHS gfx900:19 gfx90a:19 gfx942:19 gfx950:20 gfx1030:19 gfx1100:19 gfx1201:19)
set(WAVEFOLD_FURTHER_ARCHS gfx1151:19 gfx1170:23 gfx1250:22 gfx9-generic:21 gfx9-4-generic:21
  gfx10-3-generic:21 gfx11-generic:21 gfx12-generic:21)
foreach(list WAVEFOLD_ARCHS WAVEFOLD_FURTHER_ARCHS)
  foreach(major RANGE 19 ${LLVM_VERSION_MAJOR})
    list(TRANSFORM ${list} REPLACE ":${major}$" "")
  endforeach()
  list(FILTER ${list} EXCLUDE REGEX ":")
endforeach()
foreach(arch ${WAVEFOLD_ARCHS})
  string(REPLACE gfx "" isa ${arch})
  if(NOT EXISTS "${device_libs}/oclc_isa_version_${isa}.bc")
    message(STATUS "No device library for ${arch}: the tests leave it out")
    list(REMOVE_ITEM WAVEFOLD_ARCHS ${arch})
  endif()
endforeach()
