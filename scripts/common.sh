# shellcheck shell=bash
# Shared by the scripts: where the project, LLVM and HIP are. Source it; do not run it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
downloads=${XDG_CACHE_HOME:-~/.cache}/wavefold
# shellcheck disable=SC2034
readonly root conda_device_libs=$downloads/device-libs

fail() {
  echo "error: $*" >&2
  exit 1
}

# check_majors N...
check_majors() {
  local major
  for major; do
    [[ $major =~ ^[1-9][0-9]$ && $major -ge 19 ]] || fail "'$major' is not an LLVM major from 19 on"
  done
}

# has_package NAME: whether apt's index knows it.
has_package() {
  [[ -n $(apt-cache search --names-only "^$1\$" 2>/dev/null) ]]
}

# llvm_root N: the prefix of LLVM N, whether or not it is installed yet.
llvm_root() {
  if [[ -n ${WAVEFOLD_LLVM_ROOT:-} ]]; then
    echo "$WAVEFOLD_LLVM_ROOT"
  elif [[ $1 == 19 || $1 == 22 || -d /usr/lib/llvm-$1/include/clang ]] ||
    has_package "libclang-$1-dev"; then
    echo "/usr/lib/llvm-$1"
  else
    echo "$downloads/llvm-$1"
  fi
}

# The prefix of the user's own ROCm, or nothing.
installed_rocm() {
  local prefix
  for prefix in "${ROCM_PATH:-}" "$(hipconfig --rocmpath 2>/dev/null)" /opt/rocm; do
    if [[ -f $prefix/include/hip/hip_runtime.h && -f $prefix/amdgcn/bitcode/ockl.bc ]]; then
      echo "$prefix"
      return
    fi
  done
}

# The LLVM major of the newest device libraries that lie beside a Clang, as Debian's do from ROCm 6 on.
device_libs_major() {
  compgen -G '/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode/ockl.bc' | cut -d/ -f7 | sort -n | tail -1 ||
    true
}

# prepare TARGET...: installs what is missing and builds these for LLVM 22, leaving stdout free.
prepare() {
  "$root/scripts/setup.sh" 22 >&2
  WAVEFOLD_TARGETS="$*" "$root/scripts/build.sh" 22 >&2
}
