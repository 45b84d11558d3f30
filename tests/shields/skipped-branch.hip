// LLVM counts the branch out of a loop as a wait state before the DPP move that starts the next turn.
// GPU: gfx942
// Block: 2
// In: 5 6 3 1
// Out: 9 8
// Since: 20
// Stock: 2 must follow the vector write
#include "reproducer.h"

KERNEL(k) {
  u32 x = in[threadIdx.x], turns = in[2];
  asm volatile("" : "+v"(x), "+s"(turns));
  if (__builtin_expect(in[3], 0)) {
#pragma nounroll
    do
      x = neighbour(x) + 1;
    while (--turns);
  }
  out[threadIdx.x] = x;
}
