// LLVM moves a multiply-add of halves to the vector unit, but not the register that it adds to.
// GPU: gfx1201
// Block: 1
// In: 3
// Out: 60
// Stock: Illegal virtual register for instruction
#include "reproducer.h"

KERNEL(k) { out[0] = int(_Float16(short(in[0])) * 12 + 24); }
