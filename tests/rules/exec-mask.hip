// The high half of exec is 0 in wave32.
// GPU: gfx1100 gfx942
// Block: 3
// In: 1 0 1
// Out: 5 0xdeadbeef 5
#include "tests/support/MiniHip.h"

KERNEL(k) {
  if (in[threadIdx.x])
    out[threadIdx.x] = __builtin_amdgcn_read_exec_lo() + __builtin_amdgcn_read_exec_hi();
}
