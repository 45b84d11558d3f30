// RUN: %clang %verify %plugin %s
#include "wave-names.h"

#include <wavefold/wave.hpp>

#define FULL_MASK 0xffffffff
constexpr u32 everyone = ~0u;

KERNEL bugs(int *out, bool p) {
  u32 lanes = 0xffffffff;
  out[0] = __ballot(p) == FULL_MASK;          // expected-warning {{[wavefold-all-lanes]}}
  out[1] = everyone != __activemask();        // expected-warning {{half the lanes}}
  out[2] = __shfl_sync(lanes, 1, 0);          // expected-warning {{half the lanes}}
  out[3] = __popcll(__ballot(p) ^ ~0u);       // expected-warning {{half the lanes}}
  out[4] = __popcll(__ballot(p) & FULL_MASK); // expected-warning {{half the lanes}}
  u64 peers = FULL_MASK;                      // expected-warning {{half the lanes}}
  peers &= __ballot(p);
  out[5] = wavefold::ballot(p) == FULL_MASK; // expected-warning {{half the lanes}}
}

#define __any_sync(mask, p) (__ballot(p) != 0)
INLINE u64 __ballot_sync(u64, bool p) { return __ballot(p); }

KERNEL fine(int *out, u64 size, bool p) {
  out[0] = __ballot(p) == -1 || __ballot(p) == ~0ull || size == FULL_MASK;
  out[1] = __ballot(p) & 0xffffffff;
  out[2] = __any_sync(FULL_MASK, p) + __popcll(__ballot_sync(FULL_MASK, p));
  out[3] = __ballot(p) == (warpSize == 32 ? FULL_MASK : ~0ull);
  out[4] = warpSize == 32 && __ballot(p) == FULL_MASK;
  out[5] = __ballot(p) >> 32 == FULL_MASK;
  out[6] = __ballot(p && __lane_id() < 32) == FULL_MASK || wavefold::ballot(p) == -1;
  out[7] = __ballot(p) == (1ull << warpSize / 2) - 1;
}

[[wavefold::block(32)]] __global__ void half_full(int *out) { *out = __activemask() == FULL_MASK; }
