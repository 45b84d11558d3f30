// LLVM gives a DPP instruction a constant second source, which GFX11.0 cannot encode.
// GPU: gfx1100
// Block: 2
// In: 3 4 10 20
// Out: 42 44
#include "reproducer.h"

KERNEL(k) { out[threadIdx.x] = neighbour(in[threadIdx.x]) * 8 + in[2 + threadIdx.x]; }
