// A condition on the lane id alone.
// GPU: gfx942 gfx1201 gfx1250
// Block: 100
// Flags: -fplugin-arg-wavefold-disable=never-dearer
#include "tests/support/MiniHip.h"

KERNEL(k) { out[threadIdx.x] = __lane_id() % 3 == 0 ? in[threadIdx.x] : 7; }
