// A dot product of bytes that starts from 0, times a scale.
// GPU: gfx942 gfx1030
// Block: 64
#include "tests/support/MiniHip.h"

KERNEL(k) {
  int dot = __builtin_amdgcn_sdot4(in[threadIdx.x], in[64 + threadIdx.x], 0, false);
  out[threadIdx.x] = dot * int(in[128 + threadIdx.x] % 64);
}
