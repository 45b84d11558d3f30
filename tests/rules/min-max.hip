// Two steps of a float maximum.
// GPU: gfx942 gfx1100 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) {
  float x = as<float>(in[threadIdx.x] & 0xbfffffff);
  x = __builtin_fmaxf(x, __shfl_xor(x, 1));
  out[threadIdx.x] = as<u32>(__builtin_fmaxf(x, __shfl_xor(x, 2)));
}
