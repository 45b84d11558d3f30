// LLVM folds a count of lanes that starts at a large constant to 0.
// GPU: gfx942 gfx1201
// Block: 2
// In: 7
// Out: 1031 1032
// Stock: out[0] is
#include "reproducer.h"

KERNEL(k) {
  out[threadIdx.x] = in[0] + __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(in[0], 1024));
}
