// LLVM folds DPP into a 64-bit instruction, which no GPU has.
// GPU: gfx900 gfx942 gfx1100 gfx1201
// Block: 2
// In: 1 2
// Out: 0x40000000 0x3ff00000
// Stock: Illegal virtual register for instruction
#include "reproducer.h"

KERNEL(k) { out[threadIdx.x] = __builtin_bit_cast(u64, double(neighbour(in[threadIdx.x]))) >> 32; }
