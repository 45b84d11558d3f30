// RUN: grep -v '^ *// [A-Z-]*:' %s > %t.hip
// RUN: not wavefold-rewrite --fix %t.hip -- %names --offload-arch=gfx1100
// RUN: FileCheck %s < %t.hip
// RUN: cp %t.hip %t.once
// RUN: not wavefold-rewrite --fix %t.hip -- %names --offload-arch=gfx90a
// RUN: cmp %t.hip %t.once
#include "wave-names.h"

[[wavefold::block(128)]] __global__ void mended(u32 *out, bool p) {
  int lane = threadIdx.x % warpSize;
  // CHECK: const unsigned long long votes = __ballot(p);
  const unsigned int votes = __ballot(p);
  // CHECK: unsigned long long below = (1ull << lane) - 1;
  u32 below = (1 << lane) - 1;
  // CHECK: out[0] = __popcll(votes & below);
  out[0] = __popc(votes & below);
  // CHECK: out[1] = 63 - __clzll(votes);
  out[1] = 31 - __clz(votes);
  // CHECK: for (auto left = static_cast<unsigned long long>(__ballot(p)); left; left &= left - 1)
  for (auto left = u32(__ballot(p)); left; left &= left - 1)
    // CHECK: out[__ffsll(left)] += left >> lane & 1;
    out[__ffs(left)] += left >> lane & 1;
  // CHECK: out[2] = __popcll(static_cast<unsigned long long>(wavefold::active_mask()));
  out[2] = __popc(__builtin_amdgcn_read_exec_lo());
  // CHECK: out[3] = __ballot(p) == wavefold::lane_mask::full().bits();
  out[3] = __ballot(p) == 0xffffffff;
  // CHECK: out[4] = __popcll(__ballot(p) & ~(~0ull << lane));
  out[4] = __popc(__ballot(p) & ~(~0u << lane));
}

KERNEL amounts(u32 *out, bool p) {
  u32 votes = __ballot(p);
  // CHECK: *out += (__popcll)(votes & 1ull << lane);
  for (int lane = 0; lane < warpSize; ++lane)
    *out += (__popc)(votes & 1u << lane);
  while (votes) {
    // CHECK: int last = 63 - __clzll(votes);
    int last = 31 - __clz(votes);
    // CHECK: votes ^= 1ull << last;
    votes ^= 1 << last;
  }
  u64 others = __activemask();
  // CHECK: others &= ~(1ull << __lane_id());
  others &= ~(1u << __lane_id());
}

// clang-format off
// CHECK: return 1ull<<__lane_id();
FUNCTION u64 no_space() { return(1)<<__lane_id(); }
// clang-format on

#define __shfl_sync(mask, value, lane) ((value) + (lane))
template <class T> __device__ bool in_every_instantiation(T p) {
  // CHECK: unsigned long long votes = __ballot(p);
  u32 votes = __ballot(p);
  // CHECK: return __shfl_sync(votes, 1, __ffsll(votes)) && __ballot(p) == wavefold::lane_mask::full
  return __shfl_sync(votes, 1, __ffs(votes)) && __ballot(p) == ~0u;
}
[[wavefold::block(64)]] __global__ void instantiates(int *out) {
  *out = in_every_instantiation(*out) + in_every_instantiation(true);
}

[[wavefold::block(16, 16)]] __global__ void tile(int *out) {
  // CHECK: out[wavefold::wave_id()] = wavefold::lane_id();
  out[threadIdx.x / warpSize] = threadIdx.x % warpSize;
}

// A wider type would change these on wave32, or would not make them right on wave64.
// CHECK: A wider type
// CHECK-NOT: {{long|ll\(|ull|full}}
__device__ void take(u32 *);

KERNEL kept(u32 *out, bool p) {
  u32 inverted = __ballot(p);
  out[0] = __popc(~inverted);
  u32 stored = __ballot(p);
  out[1] = stored;
  u32 escapes = __ballot(p);
  take(&escapes);
  u32 first = __ballot(p), second = 0;
  out[2] = __popc(first) + second;
  int compared = __ballot(p);
  out[3] = compared == -1;
  out[4] = __clz(__ballot(p)) + __brev(__ballot(p));
  out[5] = __ballot(p) == 0xffffffff;
  u32 silenced = __ballot(p);
  out[6] = __popc(silenced); // NOLINT
  int negative = __ballot(p);
  out[7] = negative > 0;
}

KERNEL in_halves(u32 *out, bool p) {
  u32 votes = __ballot(p);
  if (threadIdx.x % 32 == 0)
    *out += __popc(votes);
}

KERNEL hidden_use(u32 *out, bool p) {
  u32 votes = __ballot(p);
#ifdef DEBUG
  take(&votes);
#endif
  *out = __popc(votes);
}
