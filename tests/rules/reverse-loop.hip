// A loop that reverses a number of bits.
// GPU: gfx942 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 x = in[threadIdx.x], reversed = 0;
  for (u32 i = 0, count = in [64 + threadIdx.x] % 40; i < count; ++i, x >>= 1)
    reversed = reversed << 1 | (x & 1);
  out[threadIdx.x] = reversed;
}
