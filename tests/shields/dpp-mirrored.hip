// LLVM commutes a DPP instruction to match another, so that the move applies to the other operand.
// GPU: gfx1100
// Block: 2
// In: 5 -3
// Out: 8 2 2 8
// Stock: out[2] is 0x8,
#include "reproducer.h"

KERNEL(k) {
  float x = int(in[threadIdx.x]);
  float moved = __builtin_bit_cast(float, neighbour(__builtin_bit_cast(u32, x)));
  out[threadIdx.x] = int(__builtin_fabsf(moved) + x);
  out[2 + threadIdx.x] = int(moved + __builtin_fabsf(x));
}
