// After a loop that exits on a scalar mask, LLVM switches on lanes that were inactive.
// GPU: gfx1100
// Block: 8
// In: 0x0f 0xff
// Out: 0 0xdeadbeef 0xdeadbeef 0xdeadbeef 1
// Stock: out[1] is 0x1,
#include "reproducer.h"

KERNEL(k) {
  __shared__ u32 masks[8];
  u32 l = threadIdx.x, turn = 0;
  masks[l] = in[l];
  __syncthreads();
  if (l % 4 == 0) {
    while (!ownBit(masks[turn]))
      ++turn;
    out[l] = turn;
  }
}
