// LLVM commutes an SDWA instruction to match another, but not its selects.
// GPU: gfx900 gfx942 gfx1030
// Block: 1
// In: 0x02010003 0x05000007
// Out: 15 14 0xfffffd01 0x2ff
// Stock: out[3] is 0xfffffd01, | out[1] is 0xf,
#include "reproducer.h"

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[1 + threadIdx.x];
  out[0] = (a & 255) * (b >> 24);
  out[1] = (b & 255) * (a >> 24);
  out[2] = (a >> 16) - (b >> 16);
  out[3] = (b >> 16) - (a >> 16);
}
