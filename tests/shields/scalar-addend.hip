// LLVM moves a multiply-add of halves to the vector unit, but not the register that it adds to.
// GPU: gfx1201
// Block: 1
// In: 3
// Out: 33
// Stock: but got a SReg_32 register
#include "reproducer.h"

KERNEL(k) {
  _Float16 x = short(in[0]);
  out[0] = int(x * x + 24);
}
