// RUN: %clang %verify %plugin %s -DROCM_7
#include "wave-names.h"

#define UP_TO(lane) ((1ull << ((lane) + 1)) - 1)
INLINE u64 above(int lane) {
  return ~0ull << (1 + lane); // expected-warning {{[wavefold-full-shift]}}
}

KERNEL bugs(u64 *out) {
  u32 lane = threadIdx.x % warpSize, next = lane + 1;
  out[0] = UP_TO(__lane_id()) + above(lane); // expected-warning {{a 64-bit value by 64}}
  out[1] = ~0ull >> (64 - lane);             // expected-warning {{a 64-bit value by 64}}
  out[2] = __ballot(*out) >> next;           // expected-warning {{a 64-bit value by 64}}
  out[3] = (1ull << warpSize) - 1;           // expected-warning {{a 64-bit value by 64}}
  out[4] = 1u << (threadIdx.x % 32 + 1);     // expected-warning {{a 32-bit value by 32}}
}
[[wavefold::block(64)]] __global__ void one_wave(u64 *out) {
  *out = 1ull << (threadIdx.x + 1); // expected-warning {{a 64-bit value by 64}}
}

KERNEL fine(u64 *out, u32 count) {
  u32 lane = __lane_id();
  bool is_last = lane == warpSize - 1;
  out[0] = is_last ? ~0ull : UP_TO(lane);
  out[1] = lane ? ~0ull >> (64 - lane) : 0;
  out[2] = (2ull << lane) + (1ull << ((lane + 1) & 63)) + (~0ull >> (63 - lane));
  out[3] = UP_TO(count) + UP_TO(lane % 32) + UP_TO(threadIdx.x);
  out[4] = warpSize == 64 ? ~0ull : (1ull << warpSize) - 1;
  if (lane + 1 >= 64)
    return;
  out[5] = UP_TO(lane);
}
[[wavefold::block(32)]] __global__ void half_a_wave(u64 *out) { *out = UP_TO(__lane_id()); }
