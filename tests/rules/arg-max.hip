// A branch that chooses between a lane's value and its neighbour's.
// LLVM 24's own code is as cheap, so a trial would give the rewrite up.
// GPU: gfx942 gfx1201 gfx1250
// Block: 100
// Flags: -fplugin-arg-wavefold-disable=never-dearer
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 best = in[threadIdx.x] % 16, index = threadIdx.x;
  for (int bit = 8; bit; bit /= 2) {
    u32 other = __shfl_xor(best, bit), where = __shfl_xor(index, bit);
    if (other > best || (other == best && where < index))
      best = other, index = where;
  }
  out[threadIdx.x] = best << 16 | index;
}
