// LLVM puts exec itself in place of a variable that a loop sets from it, and so overwrites exec.
// GPU: gfx1100
// Block: 2
// In: 8 0 0 0 2
// Out: 11 11
// Stock: Illegal physical register for instruction
#include "reproducer.h"

KERNEL(k) {
  u32 last = in[0], seen = 0, turn = 0;
#pragma nounroll
  do {
    seen |= last;
    last = __ballot(1);
  } while (++turn < in[4]);
  out[threadIdx.x] = seen;
}
