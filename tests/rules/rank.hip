// The number of odd values in the lanes below.
// GPU: gfx942 gfx1201 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) {
  out[threadIdx.x] = __popcll(__ballot(in[threadIdx.x] & 1) & ((1ull << __lane_id()) - 1));
}
