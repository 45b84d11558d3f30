#!/usr/bin/env bash
# Measures how many instructions a second wavefold-verify executes, on the examples, for LLVM 22.
# Usage: scripts/verify-speed.sh [GPU ...]    (default gfx942 and gfx1201)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
build=$root/build/llvm-22

[[ $# -gt 0 ]] || set -- gfx942 gfx1201
WAVEFOLD_ASSERTIONS=OFF prepare wavefold-config wavefold-verify
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "Vector, scalar, LDS and memory instructions, over the CPU time of the whole process"
TIMEFORMAT='%U %S'
for example in softmax compact spmv dequantize fft_reorder scan; do
  "$(llvm_root 22)/bin/clang++" "--config=$build/hip.cfg" "--config=$build/share/wavefold/clang-22.cfg" \
    -std=c++17 -O3 -DEXAMPLE_SCALE=64 "${@/#/--offload-arch=}" "$root/examples/$example.hip" \
    -lamdhip64 -o "$work/program"
  for gpu; do
    seconds=$({ time "$build/bin/wavefold-verify" "--offload-arch=$gpu" "$work/program" &>"$work/log"; } 2>&1) ||
      fail "$(cat "$work/log")"
    LC_ALL=C awk -v name="$example" -v gpu="$gpu" -v seconds="${seconds//,/.}" '
      $1 == "program" { total += $2 + $3 + $4 + $5 }
      END { split(seconds, s); printf "%-12s %-8s %5.1f million a second\n", name, gpu, total / (s[1] + s[2]) / 1e6 }
    ' "$work/log"
  done
done
