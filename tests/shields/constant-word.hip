// LLVM replaces a shuffle of a constant with that constant, although an inactive lane gives 0.
// GPU: gfx942
// Block: 3
// Out: 3 3 0
// Stock: out[2] is 0x3,
#include "reproducer.h"

#ifdef __WAVEFOLD__
KERNEL(k, WAVEFOLD_BLOCK(3)) { out[threadIdx.x] = __shfl_xor(u32(blockDim.x), 1); }
#else // What block-size makes of it.
KERNEL(k) { out[threadIdx.x] = __shfl_xor(3u, 1); }
#endif
