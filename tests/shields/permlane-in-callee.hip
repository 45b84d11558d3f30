// LLVM lets a called function start with a permlane, straight after its caller's v_cmpx.
// GPU: gfx1100
// Block: 32
// In: 5 6
// Out: 0 0
// Stock: must come between v_cmpx and this
#include "reproducer.h"

static __device__ __attribute__((noinline)) u32 fromOtherRow(u32 x) {
  return __builtin_amdgcn_permlanex16(x, x, 0, 0, true, true);
}

KERNEL(k) {
  u32 x = in[threadIdx.x];
  if (x != 7)
    out[threadIdx.x] = fromOtherRow(x);
}
