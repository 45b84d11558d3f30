// A barrier before which nothing is stored to global memory.
// GPU: gfx1030 gfx1201
// Block: 128
#include "tests/support/MiniHip.h"

KERNEL(k) {
  __shared__ u32 tile[128];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}
