// LLVM commutes a DPP instruction to fold a scalar, so that the move applies to the other operand.
// GPU: gfx1201
// Block: 2
// In: 10 20
// Out: 15 25
// Stock: out[0] is 0x19,
#include "reproducer.h"

KERNEL(k) { out[threadIdx.x] = __builtin_elementwise_add_sat(neighbour(5), in[threadIdx.x]); }
