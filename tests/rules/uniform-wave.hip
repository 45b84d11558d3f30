// A load through the wave id.
// GPU: gfx942 gfx1201 gfx1250
// Block: 200
// Flags: -fplugin-arg-wavefold-disable=never-dearer
#include "tests/support/MiniHip.h"

KERNEL(k, WAVEFOLD_BLOCK_1D) { out[threadIdx.x] = in[threadIdx.x / warpSize] + threadIdx.x; }
