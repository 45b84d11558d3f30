// When LLVM folds DPP into some dot products, it misplaces their operands.
// GPU: gfx1201
// Block: 2
// In: 0x38 0x40 0x44 0x44
// Out: 6 3
// Stock: out[0] is 0x0,
#include "reproducer.h"

KERNEL(k) {
  u32 t = threadIdx.x;
  out[t] = __builtin_amdgcn_dot4_f32_fp8_fp8(neighbour(in[t]), in[2 + t], as<float>(in[4 + t]));
}
