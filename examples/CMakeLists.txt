# Builds each example with the plugin, and all.hip without it, into examples/.
# It calls Clang itself, as CMake's HIP language needs a compiler of its own for the whole project.

set(WAVEFOLD_EXAMPLE_GPU gfx1030 CACHE STRING "The GPU that the example programs are built for")

set(with_plugin "--config=${PROJECT_BINARY_DIR}/share/wavefold/clang-${LLVM_VERSION_MAJOR}.cfg")
set(stock -isystem "${PROJECT_SOURCE_DIR}/headers" -include wavefold/wave_size_macros.h)

file(GLOB headers CONFIGURE_DEPENDS *.h problems/*.h "${PROJECT_SOURCE_DIR}/headers/wavefold/*")

add_custom_target(wavefold-examples ALL)

# add_example(<program> <source> FLAGS <flag>... DEPENDS <file>...)
function(add_example program source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FLAGS;DEPENDS")
  add_custom_command(OUTPUT ${program} VERBATIM
    COMMAND "${WAVEFOLD_CLANG}" --driver-mode=g++ "--config=${PROJECT_BINARY_DIR}/hip.cfg" ${arg_FLAGS}
            -std=c++17 -O3 -Wall -Wextra --offload-arch=${WAVEFOLD_EXAMPLE_GPU}
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${program} -lamdhip64
    DEPENDS ${source} ${headers} "${PROJECT_BINARY_DIR}/hip.cfg" ${arg_DEPENDS})
  add_custom_target(example-${program} DEPENDS ${program})
  add_dependencies(wavefold-examples example-${program})
endfunction()

set(examples softmax compact spmv dequantize quantized_dot int4_gemv fft_reorder scan)
foreach(example IN LISTS examples)
  add_example(${example} ${example}.hip FLAGS ${with_plugin}
              DEPENDS wavefold-config ${WAVEFOLD_CONFIG_FILES})
endforeach()

list(TRANSFORM examples APPEND .hip)
add_example(all-stock all.hip FLAGS ${stock} DEPENDS ${examples})
