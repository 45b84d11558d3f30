// The kernel is guessed to be 1-D, and is not.
// GPU: gfx942 gfx1201 gfx1250
// Block: 96 2
// Flags: -fplugin-arg-wavefold-shapes=infer
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 hash = 0;
  for (u32 i = 0; i <= in[0] % 8; ++i)
    hash = hash * 31 + in[threadIdx.x / 64 * 7 + i];
  out[threadIdx.x] = hash;
}
