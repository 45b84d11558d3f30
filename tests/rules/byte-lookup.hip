// Two picks from a table of two words.
// GPU: gfx942 gfx1201 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u64 table = u64(in[64 + threadIdx.x]) << 32 | in[128 + threadIdx.x];
  u32 picks = in[threadIdx.x], result = 0;
  for (u32 i = 0; i < 2; ++i)
    result |= u32(table >> 8 * (picks >> 4 * i & 7) & 0xff) << 8 * i;
  out[threadIdx.x] = result;
}
