// Each marked line gets a warning and no edit, because the usual edit would change a right value
// or hide a bug that it does not mend.
// RUN: cp %s %t.hip
// RUN: not wavefold-rewrite --fix %t.hip -- %names --offload-arch=gfx90a -ffast-math 2>&1 \
// RUN:   | grep -c '// [w]arns' > %t.count
// RUN: grep -c '// [w]arns' %s | cmp - %t.count
// RUN: cmp %s %t.hip
#include "wave-names.h"

KERNEL amount_wraps_at_32(u32 *out, bool p) {
  *out = __popcll(__ballot(p) & ((1u << threadIdx.x) - 1)); // warns
}

KERNEL loops_stop_at_32(u32 *out, bool p) {
  u32 up = __ballot(p); // warns
  for (int lane = 0; lane < 32; ++lane)
    *out += (up & 1u << lane) != 0;
  u32 down = __ballot(p); // warns
  for (int lane = 31; lane >= 0; --lane)
    *out += down >> lane & 1;
}

KERNEL counts_down(u64 *out) { *out = 1u << (31 - __lane_id()); } // warns

KERNEL slot_for_each_32(u32 *out, bool p) {
  out[threadIdx.x / 32] = __popc(__ballot(p)); // warns
}

KERNEL high_bits_would_appear(u32 *out, bool p) {
  u64 left = ~0ull;
  u32 done = __ballot(p); // warns
  left &= ~done;
  u64 others = ~(1u << __lane_id());     // warns
  out[0] = __popc(__ballot(p) & others); // warns
  out[1] = __popcll(left) + __popcll(others);
}

KERNEL types_would_change(long long *out, bool p) {
  u32 compared = __ballot(p); // warns
  out[0] = out[1] < compared;
  out[2] = 8 * sizeof(u32) - 1 - __clz(__ballot(p)); // warns
}

#define DEBUG_ONLY(code)
#define DECLARE_BOTH(T, first)                                                                     \
  T other = *out;                                                                                  \
  T votes = first
KERNEL macros(u32 *out, bool p) {
  u32 logged = __ballot(p); // warns
  DEBUG_ONLY(print(&logged));
  DECLARE_BOTH(u32, __ballot(p)); // warns
  *out = __popc(logged) + __popc(votes) + (~other >> 4);
}

template <int N> __device__ u64 pattern() { return N << __lane_id(); } // warns
FUNCTION u64 one_pattern() { return pattern<1>(); }

template <int N> [[wavefold::block(64)]] __global__ void first_lanes(int *out) {
  *out = __ballot(*out) == (1ull << N) - 1; // warns
}
template <int N> __global__ void any_block(int *out) {
  *out = __ballot(*out) == 0xffffffff; // warns
}
void launch(int *out) {
  first_lanes<32><<<1, 64>>>(out);
  any_block<32><<<1, 32>>>(out);
  any_block<64><<<1, 64>>>(out);
}

#ifdef __GFX9__
#define LOW_HALF 0xffffffff
#else
#define LOW_HALF 0xffff
#endif
INLINE bool is_largest(u64 x) { return x == 0xffffffff; }   // warns
INLINE bool everyone(bool p) { return __ballot(p) == ~0u; } // warns
[[wavefold::block(64)]] __global__ void two_uses(int *out, u64 size) {
  out[0] = is_largest(size) + is_largest(__ballot(size)) + everyone(size);
  if (__lane_id() < 32)
    out[1] = everyone(size);
  out[2] = __ballot(size) == LOW_HALF; // warns
}

[[wavefold::block(32, 8)]] __global__ void row_for_a_wave(int *out) {
  if (threadIdx.x % warpSize == 0) // warns
    out[threadIdx.y] = 1;
}

KERNEL lane_31_is_last(int *out, int v) {
  for (int d = 1; d < 32; d *= 2) // warns
    v += __shfl_up(v, d);
  if (__lane_id() == 31)
    *out = v;
}

FUNCTION u64 not_numbers(float x) { return __builtin_amdgcn_fcmpf(x, x, 8); } // warns
