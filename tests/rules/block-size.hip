// blockDim under a declared shape.
// GPU: gfx942 gfx1250
// Block: 48 2
#include "tests/support/MiniHip.h"

KERNEL(k, WAVEFOLD_BLOCK(48, 2)) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = in[threadIdx.x] / blockDim.x;
}
