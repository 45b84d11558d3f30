// RUN: %clang %verify %plugin %s
// RUN: %clang %verify %plugin %s -DROCM_7
#include "wave-names.h"

#include <wavefold/wave.hpp>

using mask32 = unsigned;
#define VOTE(p) __ballot(p)

FUNCTION u32 returned(bool p) { return __ballot(p); } // expected-warning {{cut to 32 bits}}
FUNCTION u64 wrapper(bool p) { return ~__ballot(p) & __activemask(); }
FUNCTION void parameter(u32 *out, u64 mask) {
  *out = mask; // expected-warning {{[wavefold-narrow-mask]}}
}
template <class T> __device__ T templated(bool p) {
  return __ballot(p); // expected-warning {{cut}}
}

struct Group {
  u64 members;
  __device__ void join() { members = __activemask(); }
  __device__ u32 size() { return __popc(members); } // expected-warning {{'__popc' takes 32 bits}}
};

KERNEL bugs(u32 *out, bool p) {
  mask32 a = __ballot(p);                 // expected-warning {{cut}}
  short b = VOTE(p);                      // expected-warning {{cut to 16 bits}}
  int c = (int)__activemask();            // expected-warning {{cut}}
  u32 d = LIBRARY_BALLOT(p);              // expected-warning {{cut}}
  u32 e = library_vote(p);                // expected-warning {{cut}}
  u32 f = u32(wavefold::ballot(p));       // expected-warning {{cut}}
  u32 g = wavefold::active_mask().bits(); // expected-warning {{cut}}
  u32 h = 1ull << __lane_id();            // expected-warning {{cut}}
  a |= __ballot(!p);                      // expected-warning {{cut}}
  auto wide = wrapper(p), copy = wide;
  out[0] = __ffs(copy);                      // expected-warning {{use its 'll' form}}
  out[1] = __clz(p ? wide : 0);              // expected-warning {{'__clz'}}
  out[2] = __brev(wide & (wide - 1));        // expected-warning {{'__brev'}}
  out[3] = __builtin_amdgcn_read_exec_lo();  // expected-warning {{read_exec_lo alone}}
  out[4] = __builtin_amdgcn_mbcnt_lo(-1, 0); // expected-warning {{mbcnt_lo alone}}
  if (__lane_id() == 0)
    out[5] = wide;                             // expected-warning {{cut}}
  out[8] = __popc(wide << (32 - __lane_id())); // expected-warning {{'__popc'}}
  parameter(out, wide);
  out[6] = templated<u32>(p) + templated<u64>(p) + templated<int>(p);
  [&](auto vote) { out[7] = vote; }(wide); // expected-warning {{cut}}
}

KERNEL other_variable(u32 *out, u64 address, bool p) {
  u64 votes = __ballot(p);
  out[0] = address >> 32;
  out[1] = votes; // expected-warning {{cut}}
  out[__builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0))] = 0;
  out[2] = __ballot(!p); // expected-warning {{cut}}
}

// Nothing below is a bug.

INLINE u32 low_half(u64 x) { return x; }
INLINE u32 high_half(u64 x) { return x >> 32; }
INLINE u32 exec_lo() { return __builtin_amdgcn_read_exec_lo(); }
INLINE u64 same(u64 x) { return x; }

KERNEL both_halves(u32 *out, bool p) {
  u64 votes = __ballot(p), others = __ballot(!p);
  out[0] = __popc(votes) + __popc(votes >> 32);
  out[1] = u32(others) ^ high_half(others) ^ low_half(others);
}

KERNEL both_halves_of_class(u32 *out, wavefold::lane_mask mask) { *out = u32(mask) ^ mask.high(); }

KERNEL both_exec_halves(u32 *out) {
  *out = __builtin_amdgcn_read_exec_lo() ^ __builtin_amdgcn_read_exec_hi();
}

KERNEL half_waves(u32 *out, u64 size, bool p) {
  out[0] = __ballot(p) >> (__lane_id() & 32);
  out[1] = __ballot(p) & 0xffff;
  out[2] = u32(__ballot(p)) & 1;
  out[3] = __ballot(__lane_id() < 32 && p);
  u64 votes = __ballot(p);
  votes >>= threadIdx.x / 32 % 2 * 32;
  out[4] = votes;
  if (threadIdx.x < 32)
    out[5] = __ballot(p);
  out[6] = wavefold::ballot(p).low() + LIBRARY_COUNT(p) + bool(__ballot(p));
  out[7] = __popcll(same(__ballot(p)));
  out[8] = same(size);
}

INLINE u32 for_wave32(bool p) { return __ballot(p); }
template <int WarpSize> __global__ void by_size(u32 *out) {
  *out = __ballot(*out) % WarpSize + u32(__ballot(1));
}
__global__ void picked_by_host(u32 *out) { *out = __ballot(*out); }
__global__ void one_half(u32 *out) { *out = __ballot(*out); }
KERNEL __launch_bounds__(32) bounded(u32 *out) { *out = __ballot(*out); }

KERNEL under_tests(u32 *out, bool p) {
  if (warpSize == 32)
    out[0] = __ballot(p) + for_wave32(p), out[1] = __ballot(p);
  out[2] = __builtin_amdgcn_wavefrontsize() != 32 ? __popcll(__ballot(p)) : __popc(__ballot(p));
  if constexpr (wavefold::wave_size() < 64)
    out[3] = __ballot(p);
  switch (__builtin_amdgcn_wavefrontsize()) {
  case 32:
    out[4] = 0;
    out[5] = __ballot(p);
    break;
  default:
    out[6] = __ballot(p); // expected-warning {{cut}}
  }
  if (warpSize > 32)
    return;
  out[7] = __ballot(p);
}

void launch(u32 *out, hipDeviceProp_t device) {
  by_size<32><<<1, 256>>>(out);
  one_half<<<1, 32>>>(out);
  bool narrow = device.warpSize == 32;
  if (narrow)
    picked_by_host<<<1, 256>>>(out);
}
