// A small table at a run-time index.
// GPU: gfx942 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  static constexpr unsigned char table[8] = {3, 1, 4, 15, 92, 65, 35, 89};
  out[threadIdx.x] = table[in[threadIdx.x] % 8];
}
