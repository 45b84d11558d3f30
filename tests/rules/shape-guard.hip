// A launch that contradicts the declared shape.
// GPU: gfx942 gfx1100 gfx1250
// Block: 32 2
// Out: trap
#include "tests/support/MiniHip.h"

KERNEL(k, WAVEFOLD_BLOCK(64)) { out[threadIdx.x] = 1; }
