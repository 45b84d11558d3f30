// LLVM reads through the scalar cache what another wave wrote before a barrier.
// GPU: gfx942
// Block: 128
// Out: 7 7
// Stock: may be stale
#include "reproducer.h"

KERNEL(k) {
  if (__builtin_amdgcn_readfirstlane(threadIdx.x) < 64) {
    out[0] = 7;
    __syncthreads();
    __builtin_amdgcn_s_sleep(1);
  } else {
    __syncthreads();
    out[1] = out[in[0]];
  }
}
