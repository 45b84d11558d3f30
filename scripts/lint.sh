#!/usr/bin/env bash
# Checks the format and lints the given files (default: all). Needs scripts/build.sh 22 first.
# Usage: scripts/lint.sh [FILE ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

chosen=("$@")
[[ $# -gt 0 ]] || mapfile -t chosen < <(git ls-files)

# over PATTERN COMMAND...: runs the command on the chosen files whose path matches.
over() {
  printf '%s\n' "${chosen[@]}" | { grep -E "$1" || true; } | xargs -r -d '\n' "${@:2}"
}

# unit_of FILE: the unit that the build makes of FILE's folder, or FILE where it is compiled alone.
# Tests leave builds of their own under lit/.
unit_of() {
  grep -rlF --include='unity_*.cxx' --exclude-dir=lit "\"$(realpath -s "$1")\"" build/llvm-22 ||
    echo "$1"
}

over '\.(cpp|h|hpp|hip|cl|def)$' clang-format-22 --dry-run --Werror
over '\.sh$|^\.ci/run$' shellcheck -x
over '\.py$' flake8
over '^(scripts|tools)/.*\.py$' mypy --strict
# The build compiles each folder as one unit, which hides an include that a header lacks.
over '^(isa|lowering|backend-passes|clang-plugin|executor|tools)/.*\.h$' -P "$(nproc)" -n 1 \
  clang++-22 -std=c++17 -fsyntax-only -DWAVEFOLD_VERSION='""' -I. \
  -isystem "$(llvm_root 22)/include" -x c++-header
over '\.cpp$' printf '%s\n' | while read -r file; do unit_of "$file"; done | sort -u |
  xargs -r -d '\n' -P "$(nproc)" -n 1 clang-tidy-22 --quiet -p build/llvm-22
echo "lint: clean"
