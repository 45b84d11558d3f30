// LLVM does not wait for a square root that the caller or the callee has just started.
// GPU: gfx1100
// Block: 1
// In: 0x41100000
// Out: 0x40400001
// Stock: s_waitcnt_depctr must follow the transcendental
#include "reproducer.h"

static __device__ __attribute__((noinline)) u32 root(u32 x) {
  return as<u32>(__builtin_amdgcn_sqrtf(as<float>(x)));
}

KERNEL(k) { out[0] = root(in[threadIdx.x]) + 1; }
