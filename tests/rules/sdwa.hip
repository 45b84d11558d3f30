// A sum with two bytes.
// GPU: gfx900 gfx1030
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[64 + threadIdx.x];
  out[threadIdx.x] = (a >> 8 & 0xff) + (b >> 16 & 0xff) + in[128 + threadIdx.x];
}
