// A sum with the lane id.
// GPU: gfx942 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) { out[threadIdx.x] = __lane_id() + in[threadIdx.x]; }
