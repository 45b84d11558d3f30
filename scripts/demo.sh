#!/usr/bin/env bash
# Installs what is missing, builds the plugin for LLVM 22, and shows a kernel before and after.
# It needs no GPU. Usage: scripts/demo.sh
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

prepare wavefold-report

echo
cat examples/warp_sum.hip
echo
# gfx1030 is in every version of the device libraries.
build/llvm-22/bin/wavefold-report --assembly examples/warp_sum.hip -- \
  --config=build/llvm-22/hip.cfg --offload-arch=gfx1030
