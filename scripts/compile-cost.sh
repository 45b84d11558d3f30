#!/usr/bin/env bash
# Counts the instructions that Clang 22 executes to compile the examples, stock against plugin.
# Unlike a time, a count is the same on a busy machine. It needs valgrind, and takes some minutes.
# Usage: scripts/compile-cost.sh
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

command -v valgrind >/dev/null || fail "this needs valgrind; on Debian: apt-get install valgrind"
WAVEFOLD_ASSERTIONS=OFF prepare wavefold-config
# The profiles stay here, for cg_annotate and cg_diff.
results=build/llvm-22/compile-cost
rm -rf "$results"
mkdir "$results"

# The headers come first and have include guards, so only the kernels and main() repeat.
{
  grep --no-filename '^#include .*\.h' examples/*.hip | grep -v '\.hip"'
  printf 'namespace copy%d {\n#include "all.hip"\n}\n' {1..10}
} >"$results/ten-times.hip"

# profile NAME FLAG...: a whole compile to an object, with one profile for each process in it.
profile() {
  valgrind --tool=cachegrind --cache-sim=no --trace-children=yes \
    --cachegrind-out-file="$results/$1.%p.profile" --log-file="$results/$1.%p.log" \
    "$(llvm_root 22)/bin/clang" --config=build/llvm-22/hip.cfg -std=c++17 -O3 -Iexamples \
    --offload-arch=gfx1030 -c -o "$results/$1.o" "${@:2}"
}

compiles=()
for file in examples/all.hip "$results/ten-times.hip"; do
  profile "${file##*/}-stock" -isystem headers -include wavefold/wave_size_macros.h "$file" &
  compiles+=($!)
  profile "${file##*/}-wavefold" --config=build/llvm-22/share/wavefold/clang-22.cfg "$file" &
  compiles+=($!)
done
for compile in "${compiles[@]}"; do
  wait "$compile" || fail "a compile failed; the logs are in $results"
done

echo '| File | Part | Stock, millions of instructions | With wavefold | Cost |'
echo '| --- | --- | --- | --- | --- |'
for file in all.hip ten-times.hip; do
  LC_ALL=C awk -v file=$file '
    function row(part, stock, ours) {
      printf "| %s | %s | %.0f | %.0f | %+.1f%% |\n", file, part, stock / 1e6, ours / 1e6, 100 * (ours / stock - 1)
    }
    /^cmd:/ { is_device = / -fcuda-is-device /; has_plugin = FILENAME ~ /-wavefold\.[0-9]+\.profile$/ }
    /^summary:/ { whole[has_plugin] += $2; device[has_plugin] += is_device * $2 }
    END { row("whole compile", whole[0], whole[1]); row("device pass", device[0], device[1]) }
  ' "$results/$file"-*.profile
done
