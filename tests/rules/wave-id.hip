// The wave id in a block whose rows straddle waves.
// GPU: gfx942 gfx1100
// Block: 65 2
#include "tests/support/MiniHip.h"

KERNEL(k) { out[threadIdx.y * 65 + threadIdx.x] = wavefold::wave_id(); }
