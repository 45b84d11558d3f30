// What is the same for every lane id.
// GPU: gfx1100 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) { out[threadIdx.x] = in[threadIdx.x] + (__lane_id() * __lane_id() % 3 == 2); }
