// The high half of exec is 0 in wave32.
// GPU: gfx1100 gfx942 gfx1250
// Block: 3
// In: 1 0 1
// Out: 5 0xdeadbeef 5
#include "tests/support/MiniHip.h"

// Clang 24 reads exec at the wave's width by itself, but older device libraries hold such ballots.
__device__ u32 narrowBallot(bool) __asm("llvm.amdgcn.ballot.i32");

KERNEL(k) {
  if (u32 x = in[threadIdx.x])
    out[threadIdx.x] =
        __builtin_amdgcn_read_exec_lo() + __builtin_amdgcn_read_exec_hi() + narrowBallot(x > 1);
}
