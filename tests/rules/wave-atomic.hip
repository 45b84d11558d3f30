// Atomics on one address, in a full wave and in partial ones.
// GPU: gfx942 gfx1201
// Block: 100
#include "tests/support/MiniHip.h"

KERNEL(k) { __atomic_fetch_add(out, in[threadIdx.x], __ATOMIC_RELAXED); }
