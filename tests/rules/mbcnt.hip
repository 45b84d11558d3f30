// The lane id in a 1-D block.
// GPU: gfx942 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k, WAVEFOLD_BLOCK_1D) { out[threadIdx.x] = __lane_id() * in[threadIdx.x]; }
