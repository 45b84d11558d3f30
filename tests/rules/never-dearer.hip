// Each shuffle would become two moves, and the vector unit is the busiest already.
// GPU: gfx942
// Block: 64
// Flags: -Rpass-missed=wavefold -Xoffload-linker -mllvm=-pass-remarks-missed=wavefold
#include "tests/support/MiniHip.h"

KERNEL(k) {
  u32 x = in[threadIdx.x];
#pragma unroll
  for (int i = 0; i < 16; ++i)
    x = (__shfl_xor(x, 4) * x >> 3) * (x | 5) + (x * x >> 7);
  out[threadIdx.x] = x;
}
