// Moves within and across rows, with some lanes inactive.
// GPU: gfx900 gfx942 gfx1030 gfx1100_w64 gfx1201 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) {
  if (u32 x = in[threadIdx.x]; x % 8)
    out[threadIdx.x] = (__shfl_xor(x, 1) * 3 + __shfl_xor(x, 16)) * 5 + __shfl_up(x, 3, 16);
}
