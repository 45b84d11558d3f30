// RUN: %clang %verify %plugin %s
// RUN: %clang %verify %plugin %s -DROCM_7
#include "wave-names.h"

#include <wavefold/wave.hpp>

INLINE int my_lane() { return threadIdx.x & (warpSize - 1); }
INLINE u64 bit(int lane) { return 1 << lane; } // expected-warning {{[wavefold-lane-shift]}}
template <class T> __device__ T below() {
  return (T(1) << __lane_id()) - 1; // expected-warning {{32-bit shift}}
}

KERNEL bugs(u64 *out, u32 word, bool p) {
  int lane = threadIdx.x % warpSize, id = word * 256 + threadIdx.x;
  out[0] = 1 << lane;                               // expected-warning {{32-bit shift}}
  out[1] = ~0u << my_lane();                        // expected-warning {{32-bit shift}}
  out[2] = word >> wavefold::lane_id();             // expected-warning {{32-bit shift}}
  out[3] = 1u << (id & 63);                         // expected-warning {{32-bit shift}}
  out[4] = 1 << (__ffsll(__ballot(p)) - 1);         // expected-warning {{32-bit shift}}
  out[5] = __ballot(p) & ((1u << threadIdx.x) - 1); // expected-warning {{32-bit shift}}
  word <<= lane + 1;                                // expected-warning {{32-bit shift}}
  out[6] = ~0u >> (32 - lane);                      // expected-warning {{32-bit shift}}
  out[7] = bit(lane) + below<u32>() + below<u64>();
}

KERNEL fine(u64 *out, u32 n) {
  int lane = __lane_id(), half = __lane_id();
  half &= 31;
  out[0] = 1ull << lane;
  out[1] = (1u << half) + (1u << lane % 32) + (1u << threadIdx.x % 32) + (1u << (lane >> 1));
  out[2] = lane < 32 ? 1u << lane : 1u << (lane - 32) | ~0u >> (63 - lane);
  out[3] = (1u << threadIdx.x) + (1u << n);
  if (warpSize == 32)
    out[4] = 1u << lane;
  if (lane >= 16)
    return;
  out[5] = 1u << lane;
}
