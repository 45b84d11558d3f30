// On GFX12, LLVM does not wait for a mask in a register that a vector instruction has read.
// GPU: gfx1201
// Block: 2
// In: 1 2 3 4
// Out: 1 4
// Stock: the code has no s_wait_alu
// Needs: s_wait_alu
#include "reproducer.h"

KERNEL(k) {
  u32 t = threadIdx.x, x = in[t], y = in[2 + t];
  asm volatile("" : "+v"(x), "+v"(y));
  x = ownBit(0x55) ? x : y;
  asm volatile("" : "+v"(x));
  out[t] = ownBit(0x33) ? x : y;
}
