// LLVM moves DPP8 and permlane instructions into a branch, where their source lane is inactive.
// GPU: gfx1100
// Block: 2
// In: 5 6 1 0
// Out: 6
// Stock: out[0] is 0x0,
// Until: 22
#include "reproducer.h"

KERNEL(k) {
  u32 moved = __builtin_amdgcn_mov_dpp8(in[threadIdx.x], 1);
  if (in[2 + threadIdx.x])
    out[threadIdx.x] = moved;
}
