// When LLVM moves |a - b| to the vector unit, it leaves b in a scalar register where none may stand.
// GPU: gfx942 gfx1030
// Block: 1
// In: 0 3 10
// Out: 7
// Stock: Illegal virtual register for instruction
#include "reproducer.h"

KERNEL(k) {
  int a = __builtin_amdgcn_perm(in[0], in[1], 0x0c0c0400), b = in[2];
  out[0] = __builtin_abs(a - b);
}
