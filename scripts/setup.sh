#!/usr/bin/env bash
# Installs what is missing to build and test for each LLVM major N (default 22).
# Usage: scripts/setup.sh [--lint] [N ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

packages=(cmake ninja-build ccache g++ git python3 libgtest-dev libgmock-dev libzstd-dev zlib1g-dev
  libz3-dev)
if [[ ${1:-} == --lint ]]; then
  packages+=(clang-22 clang-format-22 clang-tidy-22 shellcheck flake8 mypy)
  shift
fi
[[ $# -gt 0 ]] || set -- 22
check_majors "$@"

as_root=()
[[ $EUID -eq 0 ]] || as_root=(sudo)
has_index=false
update_index() {
  $has_index || ! command -v apt-get >/dev/null || "${as_root[@]}" apt-get update -qq
  has_index=true
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. Make sure that you have the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing with apt-get: ${missing[*]}"
  update_index
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

conda=$(command -v micromamba || command -v mamba || command -v conda || true)

# install_from_conda PREFIX ARGUMENT...
install_from_conda() {
  [[ -n $conda ]] || fail "${*:2} come from conda-forge; install micromamba, mamba or conda"
  echo "Installing from conda-forge into $1: ${*:2}"
  "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" ||
    fail "$conda could not install ${*:2}"
}

for major; do
  [[ -d $(llvm_root "$major")/include/clang ]] || update_index
  prefix=$(llvm_root "$major")
  if [[ $prefix == "/usr/lib/llvm-$major" ]]; then
    packages+=("clang-$major" "clang-tools-$major" "lld-$major" "llvm-$major-dev"
      "llvm-$major-tools" "libclang-$major-dev" "libclang-cpp$major-dev")
  elif [[ -z ${WAVEFOLD_LLVM_ROOT:-} ]]; then
    # conda-forge has no lit for these versions, and its compiler expects its own C library.
    packages+=(clang-22 llvm-22-tools)
    [[ -d $prefix/include/clang ]] ||
      install_from_conda "$prefix" {clangdev,lld,llvm-tools}="$major"
  fi
done

rocm=$(installed_rocm)
if [[ -n $rocm ]]; then
  echo "Using the ROCm in $rocm"
else
  packages+=(libamdhip64-dev librocprim-dev)
  if [[ -z $(device_libs_major) ]] && ! compgen -G '/usr/lib/*/amdgcn/bitcode/ockl.bc' >/dev/null; then
    update_index
    # The package is named for its LLVM from Debian 13 on.
    libs=$(apt-cache search --names-only '^rocm-device-libs(-[0-9]+)?$' | cut -d' ' -f1 | sort -V | tail -1) ||
      true
    packages+=("${libs:-rocm-device-libs}")
  fi
fi
install_packages "${packages[@]}"

if [[ -z $rocm && -z $(device_libs_major) && ! -d $conda_device_libs/lib/amdgcn ]]; then
  if [[ -n $conda ]]; then
    install_from_conda "$conda_device_libs" --no-deps rocm-device-libs=6.4.3
  else
    echo "No ROCm and no conda: using Debian's device libraries (gfx900, gfx90a and gfx1030)."
  fi
fi
