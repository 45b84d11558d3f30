#!/usr/bin/env bash
# Times the examples on the first AMD GPU, stock against plugin, for LLVM 22.
# Usage: scripts/time-examples.sh
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
build=$root/build/llvm-22

"$root/scripts/setup.sh" 22 >&2
gpu=$("$(llvm_root 22)/bin/amdgpu-arch" 2>/dev/null | head -n 1) || true
[[ $gpu == gfx* ]] ||
  fail "no AMD GPU was found, so nothing was timed; scripts/measure.sh counts instructions without one"

prepare wavefold-config
cmake -S "$root" -B "$build" --log-level=NOTICE "-DWAVEFOLD_EXAMPLE_GPU=$gpu" >&2
prepare wavefold-examples

# A program fails if a result is wrong. The rounds show how much the times vary.
echo "Microseconds on $gpu, each the median of several launches"
printf '%-5s %-12s %10s %10s %8s\n' round example stock wavefold speed-up
for round in 1 2 3; do
  stock_times=$("$build/examples/all-stock")
  while read -r example stock _; do
    wavefold=$("$build/examples/$example" | cut -d ' ' -f 2)
    LC_ALL=C awk '{ printf "%-5s %-12s %10s %10s %8.2f\n", $1, $2, $3, $4, $3 / $4 }' \
      <<<"$round $example $stock $wavefold"
  done <<<"$stock_times"
done
