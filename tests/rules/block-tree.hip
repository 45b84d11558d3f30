// A tree through LDS, in an order that matters.
// GPU: gfx942 gfx1030
// Block: 128
#include "tests/support/MiniHip.h"

KERNEL(k) {
  __shared__ u32 cells[128];
  cells[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (u32 s = 64; s > 0; s /= 2) {
    if (threadIdx.x < s)
      cells[threadIdx.x] = 3 * cells[threadIdx.x] - cells[threadIdx.x + s];
    __syncthreads();
  }
  out[threadIdx.x] = cells[0];
}
