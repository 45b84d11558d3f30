// Four floats to bfloat16.
// GPU: gfx942 gfx1201
#include "tests/support/MiniHip.h"

KERNEL(k) {
  using bf16x4 = __bf16 __attribute__((ext_vector_type(4)));
  u32 bits = in[threadIdx.x];
  bf16x4 rounded = {__bf16(as<float>(bits)), __bf16(as<float>(bits * 3)), __bf16(as<float>(~bits)),
                    __bf16(as<float>(bits | 0x7f000000))};
  out[threadIdx.x] = as<u64>(rounded) + (as<u64>(rounded) >> 32);
}
