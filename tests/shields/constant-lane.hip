// LLVM replaces a shuffle from a constant lane with v_readlane, which reads an inactive lane too.
// GPU: gfx942
// Block: 2
// In: 5 6
// Out: 0 0
// Stock: out[0] is
#include "reproducer.h"

#ifdef __WAVEFOLD__
KERNEL(k, WAVEFOLD_BLOCK(2)) { out[threadIdx.x] = fromLane(in[threadIdx.x], blockDim.x); }
#else // What block-size makes of it.
KERNEL(k) { out[threadIdx.x] = fromLane(in[threadIdx.x], 2); }
#endif
