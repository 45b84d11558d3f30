// LLVM reads the upper half of a scalar register, which has no such part, and crashes.
// GPU: gfx1100 gfx1100_w64
// Block: 1
// In: 0x12345678
// Out: 0x1234
// Stock: Running pass 'Post-RA pseudo instruction expansion pass'
#include "reproducer.h"

KERNEL(k, __launch_bounds__(1)) { out[0] = in[__builtin_amdgcn_mbcnt_lo(~0u, 0)] >> 16; }
