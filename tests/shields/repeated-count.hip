// To save a register, LLVM repeats a count of the active lanes in a branch, where fewer are active.
// GPU: gfx900 gfx942 gfx1100
// Block: 6
// In: 0
// Out: 0 1 2 3 4 5
// Stock: out[1] is 0x0,
// Until: 19
#include "reproducer.h"

KERNEL(k) {
  u32 t = threadIdx.x, turn = 0, crowd[93];
  u32 rank = __builtin_amdgcn_mbcnt_lo(__ballot(1), 0);
  do {
#pragma unroll
    for (u32 &word : crowd)
      asm volatile("" : "=v"(word));
#pragma unroll
    for (u32 word : crowd)
      asm volatile("" ::"v"(word));
    if ((t + turn) % 2)
      *(volatile u32 *)&out[t] = rank;
  } while (++turn < in[0] % 2 + 2);
}
