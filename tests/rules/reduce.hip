// A sum over full waves, and over a partial one.
// GPU: gfx900 gfx942
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 sum = in[threadIdx.x];
  for (int bit = warpSize / 2; bit; bit /= 2)
    sum += __shfl_xor(sum, bit);
  out[threadIdx.x] = sum;
}
