// LLVM loads a wave64 mask from a 32-bit literal, which drops lanes 32 to 63.
// GPU: gfx942
// Block: 64
// In: 7
// Out: 10
// Stock: out[0] is 0x3,
// Since: 22
#include "reproducer.h"

KERNEL(k) {
  u32 t = 63 - threadIdx.x, a = in[t];
  if (in[64 + t])
    return;
  out[t] = (ownBit(-32) ? a : 0) + (ownBit(-32) ? 3 : in[a]);
}
