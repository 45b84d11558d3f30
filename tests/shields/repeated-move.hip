// To save a register, LLVM repeats a DPP instruction in a branch, where its source lane is inactive.
// GPU: gfx1100
// Block: 2
// In: 0x30 0x50 0xff 0xff 1 2
// Out: 0x51 0x32 0x50 0x32
// Stock: out[3] is 0x2,
// Until: 22
#include "reproducer.h"

KERNEL(k, __attribute__((amdgpu_num_vgpr(24)))) {
  const volatile u32 *from = in;
  volatile u32 *to = out;
  u32 l = threadIdx.x, x = from[l], y = from[2 + l], z = from[4 + l];
  u32 folded = (neighbour(x) & y) | z;
  to[l] = folded;
  if (l & 1) {
    u32 crowd[40];
#pragma unroll
    for (u32 &word : crowd)
      word = from[l];
#pragma unroll
    for (u32 word : crowd)
      to[2] = word;
    to[3] = folded;
  }
  to[4 + l] = x, to[4 + l] = y, to[4 + l] = z;
}
