// Two bytes each of two words, interleaved.
// GPU: gfx942 gfx1201 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[64 + threadIdx.x];
  out[threadIdx.x] = (a & 0xff) | (b & 0xff) << 8 | (a & 0xff00) << 8 | (b & 0xff00) << 16;
}
