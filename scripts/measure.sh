#!/usr/bin/env bash
# Prints the instruction counts of the examples and of rocPRIM, stock against plugin, for LLVM 22.
# It needs no GPU. Usage: scripts/measure.sh [GPU ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prepare wavefold-measure
"$root/build/llvm-22/bin/wavefold-measure" "$@"
