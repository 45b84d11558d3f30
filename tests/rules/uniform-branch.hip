// Both sides of a uniform branch, each taken by one wave, in a kernel that has a shuffle to rewrite.
// GPU: gfx942 gfx1201
// Block: 128
// From: 21
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 x = __shfl_xor(in[threadIdx.x], 1);
  if (__builtin_amdgcn_readfirstlane(threadIdx.x) < 64)
    x += in[128 + x % 128];
  else if (x & 1)
    return; // From LLVM 24, a branch gets a flag only if a divergent one leaves it.
  else
    out[128 + threadIdx.x] = x * x;
  out[threadIdx.x] = x;
}
