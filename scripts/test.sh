#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test for each LLVM major N (default 19 and 22).
# Usage: scripts/test.sh [N ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ $# -gt 0 ]] || set -- 19 22
"$root/scripts/setup.sh" "$@"
"$root/scripts/build.sh" "$@"
for major; do
  ctest --test-dir "$root/build/llvm-$major" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error
done
