// LLVM reads one half of a register while a load of the other half is under way.
// GPU: gfx1100
// Block: 1
// In: 0x20001 0x40003 0x60005 0x80007 0
// Out: 0x4b
// Stock: is used before the wait for its load
#include "reproducer.h"

KERNEL(k) {
  __shared__ u16 cells[512];
  for (u32 i = 0; i < 8; ++i)
    cells[64 * i + threadIdx.x] = in[i / 2] >> i % 2 * 16;
  __syncthreads();
  const u16 *own = cells + threadIdx.x + in[4];
  out[0] =
      u16((own[0] * own[64] ^ own[128]) + (own[192] * own[256] ^ own[320]) + own[384] * own[448]);
}
