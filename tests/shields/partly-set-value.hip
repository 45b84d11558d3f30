// LLVM takes a variable that one lane set for uniform, and deletes the read from that lane.
// GPU: gfx942
// Block: 2
// In: 200
// Out: 100 100
// Stock: out[1] is 0x0,
#include "reproducer.h"

INLINE float fromLaneZero(__attribute__((maybe_undef)) float x) {
  return __builtin_bit_cast(float, __builtin_amdgcn_readlane(__builtin_bit_cast(int, x), 0));
}

KERNEL(k) {
  float x;
  if (threadIdx.x == 0)
    x = in[0] * 0.5f;
  out[threadIdx.x] = fromLaneZero(x);
}
