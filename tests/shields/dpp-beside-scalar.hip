// LLVM gives a DPP instruction a constant second source, which GFX11.0 cannot encode.
// GPU: gfx1100
// Block: 2
// In: 3 4 10 20
// Out: 42 44
// Stock: unknown instruction: 'v_lshl_add_u32_e64_dpp
// Since: 22
#include "reproducer.h"

KERNEL(k) { out[threadIdx.x] = neighbour(in[threadIdx.x]) * 8 + in[2 + threadIdx.x]; }
