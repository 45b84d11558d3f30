// The average of each pair of bytes.
// GPU: gfx942 gfx1201 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[64 + threadIdx.x], result = 0;
  for (u32 shift = 0; shift < 32; shift += 8)
    result |= ((a >> shift & 0xff) + (b >> shift & 0xff) + 1) / 2 << shift;
  out[threadIdx.x] = result;
}
