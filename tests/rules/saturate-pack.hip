// Two values, clamped to 16 bits and packed.
// GPU: gfx942 gfx1250
// Block: 64
#include "tests/support/MiniHip.h"

INLINE u32 clamped(int x) { return (x < -32768 ? -32768 : x > 32767 ? 32767 : x) & 0xffff; }

KERNEL(k) {
  out[threadIdx.x] = clamped(int(in[threadIdx.x]) >> 15) | clamped(int(in[64 + threadIdx.x]) >> 15)
                                                               << 16;
}
