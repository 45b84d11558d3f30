// LLVM folds DPP into v_subrev, where the hardware applies it to the other operand.
// GPU: gfx942
// Block: 2
// In: 1 2 10 20
// Out: 8 19
// Stock: out[0] is 0x13,
#include "reproducer.h"

KERNEL(k) { out[threadIdx.x] = in[2 + threadIdx.x] - neighbour(in[threadIdx.x]); }
