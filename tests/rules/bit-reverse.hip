// The bits of each byte, mirrored.
// GPU: gfx942 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 x = in[threadIdx.x];
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  out[threadIdx.x] = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
}
