find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(WAVEFOLD_LIT NAMES lit.py lit REQUIRED
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${WAVEFOLD_LLVM_ROOT}/build/utils/lit" /usr/lib/llvm-22/bin)

# add_lit_test(<name> <folder> <lit option>...)
function(add_lit_test name folder)
  add_test(NAME lit.${name}
    COMMAND Python3::Interpreter "${WAVEFOLD_LIT}" -sv -j1 "-Dbuild=${PROJECT_BINARY_DIR}"
            "-Dtools=${LLVM_TOOLS_BINARY_DIR}" -Dllvm=${LLVM_VERSION_MAJOR}
            "-Darchs=${archs}" ${ARGN} "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_tests_properties(lit.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Unsupported: [0-9]+ \\(100")
endfunction()

list(JOIN WAVEFOLD_ARCHS "," archs)
add_lit_test(once once)
foreach(arch ${WAVEFOLD_ARCHS})
  add_lit_test(${arch}-wave64 each-gpu -Darch=${arch} -Dwave=64)
  if(arch MATCHES "^gfx1...$")
    add_lit_test(${arch}-wave32 each-gpu -Darch=${arch} -Dwave=32)
  endif()
endforeach()
