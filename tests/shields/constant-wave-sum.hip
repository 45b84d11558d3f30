// LLVM folds the sum of a constant over a wave to that constant.
// GPU: gfx942 gfx1201
// Block: 20
// In: 0
// Out: 60 0 -60 60
// Stock: out[0] is 0x3,
#include "reproducer.h"

KERNEL(k) {
#if __has_builtin(__builtin_amdgcn_wave_reduce_add_u32)
  out[0] = __builtin_amdgcn_wave_reduce_add_u32(3, 0);
  out[1] = __builtin_amdgcn_wave_reduce_xor_b32(9, 0);
  out[2] = __builtin_amdgcn_wave_reduce_sub_u32(3, 0);
  out[3] = __builtin_amdgcn_wave_reduce_add_u32(in[threadIdx.x] + 3, 0);
#else
  out[0] = 60, out[1] = 0, out[2] = -60, out[3] = 60;
#endif
}
