#!/usr/bin/env bash
# Prints the code for one GPU from a HIP program or object file.
# Usage: disassemble.sh FILE ARCH
set -euo pipefail
llvm-objcopy --dump-section .hip_fatbin="$1.bundle" "$1" /dev/null
target=$(clang-offload-bundler --type=o --list --input="$1.bundle" | grep -- "-$2\$")
clang-offload-bundler --type=o --unbundle --input="$1.bundle" --targets="$target" --output="$1.$2"
llvm-objdump --disassemble --no-leading-addr "$1.$2" | sed -e '/file format/d' -e 's|\s*//.*||'
