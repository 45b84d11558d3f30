// A trial build leaves out the other kernels, and with them every call of their functions.
// RUN: %clang %gpu %config -O3 -fplugin-arg-wavefold-shapes=infer -Rpass=wavefold %s 2>&1 \
// RUN:   | FileCheck %s
#include "bare.h"

// CHECK: shape-guess: blocks of ?,1,1 get a body of their own
KERNEL tried(u32 *out, const u32 *in) {
  u32 sum = 0;
  for (u32 i = 0; i < in[0]; ++i)
    sum = sum * 31 + in[tx() / 64 * 7 + i];
  out[tx()] = sum;
}

static __device__ __attribute__((noinline)) u32 square(u32 x) { return x * x; }
KERNEL left_out(u32 *out) { *out = square(*out); }
