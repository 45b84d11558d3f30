// LLVM looks for a square root that needs a wait only along the longer of two paths.
// GPU: gfx1100
// Block: 1
// In: 0x41100000 1 0 3
// Out: 0x40400001
// Stock: s_waitcnt_depctr must follow the transcendental
#include "reproducer.h"

INLINE void threeInstructions(u32 &y) {
  for (u32 i = 0; i < 3; ++i)
    asm volatile("" : "+v"(++y));
}

KERNEL(k) {
  u32 x = in[threadIdx.x], takesRoot = in[1], mixes = in[2], y = in[3 + threadIdx.x];
  asm volatile("" : "+v"(x), "+v"(y));
  if (takesRoot) {
    x = as<u32>(__builtin_amdgcn_sqrtf(as<float>(x)));
    asm volatile("" : "+v"(x), "+v"(y));
    threeInstructions(y);
    if (mixes)
      threeInstructions(y);
  }
  out[0] = x + 1;
}
