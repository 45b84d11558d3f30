#!/usr/bin/env bash
# Builds for each LLVM major N (default 22) into build/llvm-N/, laid out like an install.
# Assertions are on, for the tests. Turn them off for a build to install or package.
# Usage: [WAVEFOLD_TARGETS="TARGET ..."] [WAVEFOLD_HIP_HEADERS=FOLDER] [WAVEFOLD_ASSERTIONS=OFF]
#        scripts/build.sh [N ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ $# -gt 0 ]] || set -- 22
check_majors "$@"

read -ra targets <<<"${WAVEFOLD_TARGETS:-all}"
rocm=$(installed_rocm)
device_libs=$conda_device_libs/lib/amdgcn/bitcode
[[ -z $rocm && -z $(device_libs_major) ]] || device_libs=
options=(-G Ninja --log-level=NOTICE -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
  -DWAVEFOLD_TESTS=ON -DWAVEFOLD_WERROR=ON "-DWAVEFOLD_ASSERTIONS=${WAVEFOLD_ASSERTIONS:-ON}"
  "-DWAVEFOLD_ROCM_PATH=${rocm:-/usr}" "-DWAVEFOLD_DEVICE_LIBS=$device_libs"
  "-DWAVEFOLD_HIP_HEADERS=${WAVEFOLD_HIP_HEADERS:+$(realpath -m "$WAVEFOLD_HIP_HEADERS")}")
if command -v ccache >/dev/null; then
  # Without this sloppiness ccache skips every file that uses a precompiled header.
  options+=("-DCMAKE_CXX_COMPILER_LAUNCHER=env;CCACHE_SLOPPINESS=pch_defines,time_macros;ccache")
fi

for major; do
  prefix=$(llvm_root "$major")
  [[ -d $prefix/include/clang ]] ||
    fail "no Clang headers in $prefix; run scripts/setup.sh $major, or set WAVEFOLD_LLVM_ROOT"
  compilers=$prefix/bin
  [[ $prefix != "$downloads"/* ]] || compilers=/usr/lib/llvm-22/bin
  cmake -S "$root" -B "$root/build/llvm-$major" "${options[@]}" "-DWAVEFOLD_LLVM_ROOT=$prefix" \
    "-DCMAKE_C_COMPILER=$compilers/clang" "-DCMAKE_CXX_COMPILER=$compilers/clang++"
  cmake --build "$root/build/llvm-$major" --parallel "$(nproc)" --target "${targets[@]}"
done
