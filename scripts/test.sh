#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test for each LLVM major N.
# Without an N: every test for 22, and a shorter run for 19 if that can read the device libraries.
# Usage: scripts/test.sh [N ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prepare_all() {
  "$root/scripts/setup.sh" "$@"
  "$root/scripts/build.sh" "$@"
}

# run_tests N [CTEST_OPTION ...]
run_tests() {
  ctest --test-dir "$root/build/llvm-$1" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error "${@:2}"
}

if [[ $# -gt 0 ]]; then
  prepare_all "$@"
  for major; do
    run_tests "$major"
  done
else
  prepare_all 22
  run_tests 22
  if [[ $(device_libs_major) -gt 19 ]]; then
    echo "No tests with LLVM 19: this system's device libraries need LLVM $(device_libs_major)."
    exit
  fi
  prepare_all 19
  # One GPU of each family, without what hardly depends on LLVM: the proofs, the packaging, the
  # executor against the libraries. The self-test, shields and random kernels keep all their GPUs.
  WAVEFOLD_TEST_GPUS="gfx942 gfx1030 gfx1100_w64 gfx1201" \
    LIT_FILTER_OUT='/(ccache|deb|fetch-content|package|verify/examples|verify/files)\.' \
    run_tests 19 --exclude-regex 'proofs|TrustLibraries'
fi
