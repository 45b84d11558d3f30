// In the linker too, a function goes when a rule has made its only call unreachable.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang --driver-mode=g++ %hip-cfg %config -O3 --offload-arch=gfx900 -fgpu-rdc %s -lamdhip64 -o rdc
// RUN: %S/Inputs/disassemble.sh rdc gfx900 | FileCheck %s --implicit-check-not=step
// CHECK: <squares>:
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

static __device__ __attribute__((noinline)) unsigned step(unsigned x) {
  return x + __shfl_up(x, 3, 8);
}

extern "C" __global__ void squares(unsigned *out) {
  unsigned lane = wavefold::lane_id();
  if (lane * lane % 3 == 2)
    out[lane] = step(out[lane]);
}

int main() {}
