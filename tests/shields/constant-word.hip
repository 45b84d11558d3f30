// LLVM replaces a shuffle of a constant with that constant, although an inactive lane gives 0.
// GPU: gfx942
// Block: 3
// In: 1 0 3
// Out: 3 3 0
// Stock: out[2] is 0x3,
#include "reproducer.h"

#ifdef __WAVEFOLD__
KERNEL(k, WAVEFOLD_BLOCK(3)) { out[threadIdx.x] = fromLane(u32(blockDim.x), in[threadIdx.x]); }
#else // What block-size makes of it.
KERNEL(k) { out[threadIdx.x] = fromLane(3u, in[threadIdx.x]); }
#endif
