#!/usr/bin/env bash
# Runs every test against ROCm and hipcc as Debian packages them, for each LLVM major N (default 22).
# It works in a root of Debian unstable, which it makes the first time, and so must be run as root.
# The build folders lie in that root too.
# Usage: [WAVEFOLD_ROCM_ROOT=FOLDER] scripts/test-rocm.sh [N ...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ $# -gt 0 ]] || set -- 22
check_majors "$@"
[[ $EUID -eq 0 ]] || fail "this makes and enters a chroot, so run it as root"
system=$(realpath -m "${WAVEFOLD_ROCM_ROOT:-$downloads/rocm-root}")

# The mounts end with the command, as it has a namespace of its own.
inside() {
  mkdir -p "$system"/{wavefold,wavefold-build} "$root/build"
  # shellcheck disable=SC2016
  unshare --mount bash -ec '
    mount --rbind /proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --bind "$2" "$1/wavefold"
    mount --bind "$1/wavefold-build" "$1/wavefold/build"
    exec chroot "$1" env -i -C /wavefold HOME=/root LANG=C.UTF-8 PATH=/usr/bin:/usr/sbin \
      DEBIAN_FRONTEND=noninteractive "${@:3}"' - "$system" "$root" "$@"
}

if [[ ! -x $system/usr/bin/apt-get ]]; then
  echo "Making a Debian root in $system"
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends mmdebstrap debian-archive-keyring >/dev/null
  # It uses this system's mirror, and this system's say on whether an old index will do.
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || fail "apt knows no Debian mirror to make the root from"
  checks_dates=true
  eval "$(apt-config shell checks_dates Acquire::Check-Valid-Until/b)"
  mkdir -p "$(dirname "$system")"
  mmdebstrap --variant=apt --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    --aptopt="Acquire::Check-Valid-Until \"$checks_dates\"" sid "$system" \
    "deb $mirror sid main" "deb $mirror experimental main"
  cp /etc/hosts /etc/resolv.conf "$system/etc"
fi

if [[ ! -x $system/usr/bin/hipcc ]]; then
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends -t experimental \
    hipcc libamdhip64-dev librocprim-dev >/dev/null
fi
inside scripts/test.sh "$@"
