// Eight codes of four bits to halves.
// GPU: gfx942 gfx1201
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 codes = in[threadIdx.x], sum = 0;
  for (int pair = 0; pair < 4; ++pair, codes >>= 4)
    sum = 3 * sum + as<u32>(f16x2{f16(int(codes & 15) - 8), f16(int(codes >> 16 & 15) - 8)});
  out[threadIdx.x] = sum;
}
