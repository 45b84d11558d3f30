// LLVM's SDWA peephole crashes on an or of a lane mask.
// GPU: gfx1030
// Block: 1
// In: 0x02000000 0x04000000
// Out: 7
// Stock: Running pass 'SI Peephole SDWA'
#include "reproducer.h"

static __device__ __attribute__((noinline)) u32 mixed(u32 p, u32 q) {
  u32 x = p >> 24, y = q >> 24;
  return (x + y) | u32(__builtin_amdgcn_ballot_w64(x < y));
}

KERNEL(k) { out[0] = mixed(in[0], in[1]); }
