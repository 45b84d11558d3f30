// LLVM merges two equal constant masks and leaves a kill flag, which its verifier rejects.
// GPU: gfx1100
// Block: 1
// In: 5
// Out: 1 5
// Stock: Virtual register killed in block
// Until: 22
// Since: 22
#include "reproducer.h"

KERNEL(k) {
  if (ownBit(1))
    out[1] = in[0];
  out[0] = __builtin_amdgcn_mbcnt_lo(1, 1);
}
