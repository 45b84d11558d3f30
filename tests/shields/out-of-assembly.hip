// LLVM puts no wait state between inline assembly and a v_readlane of its result.
// GPU: gfx942
// Block: 2
// In: 5 6
// Out: 7 7
// Stock: 1 must follow the vector write
// Until: 19
#include "reproducer.h"

KERNEL(k) {
  u32 x = in[threadIdx.x];
  asm volatile("v_add_u32 %0, 1, %0" : "+v"(x));
  out[threadIdx.x] = __builtin_amdgcn_readlane(x, 1);
}
