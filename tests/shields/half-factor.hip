// LLVM folds 12 into a multiply-add of halves, which then cannot name the other factor's register.
// GPU: gfx1201
// Block: 1
// In: 3 24
// Out: 60
// Stock: cannot be used for VS_16_Lo128
#include "reproducer.h"

KERNEL(k) { out[0] = int(_Float16(short(in[0])) * 12 + _Float16(short(in[1]))); }
