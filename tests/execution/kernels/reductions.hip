// Reductions, scans and votes of one wave. The first word of a kernel's name says what the plugin
// must do with it: `whole` becomes one program, and `near` only looks like a reduction.
#include "tests/support/MiniHip.h"

template <class T> INLINE T down(T x, int d, int width) {
  return eachWord(x, [=](u32 word) { return __shfl_down(word, d, width); });
}
template <class T> INLINE T up(T x, int d, int width) {
  return eachWord(x, [=](u32 word) { return __shfl_up(word, d, width); });
}
template <class T> INLINE T across(T x, int d) {
  return eachWord(x, [=](u32 word) { return __shfl_xor(word, d); });
}

/// Floats are finite, and differ enough in size for the order of a sum to show.
template <class T> INLINE T load(const u32 *in) {
  u32 word = in[threadIdx.x];
  if constexpr (__is_same(T, f16x2))
    return as<T>(word & 0xbfffbfff);
  else if constexpr (__is_same(T, f16))
    return T(int(word) / 1e8f);
  else if constexpr (__is_floating_point(T))
    return T(int(word)) / T(word % 251 + 1);
  else
    return T(u64(word * 77) << 32 | word);
}

template <class T> INLINE void store(u32 *out, T x) {
  u32 words[2] = {};
  __builtin_memcpy(words, &x, sizeof x);
  out[threadIdx.x] = words[0], out[64 + threadIdx.x] = words[1];
}

#define ADD(a, b) (a + b)
#define SUBTRACT(a, b) (a - b)
#define AND(a, b) (a & b)
#define OR(a, b) (a | b)
#define XOR(a, b) (a ^ b)
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)

#define ONE_WAVE(Name, T, ...)                                                                     \
  KERNEL(Name) {                                                                                   \
    [[maybe_unused]] u32 lane = __lane_id();                                                       \
    T x = load<T>(in);                                                                             \
    if (!in[64 + threadIdx.x])                                                                     \
      return;                                                                                      \
    __VA_ARGS__;                                                                                   \
    store(out, x);                                                                                 \
  }
#define HALVING(Width) for (int d = (Width) / 2; d > 0; d /= 2)
#define DOUBLING(Width) for (int d = 1; d < (Width); d *= 2)
#define BUTTERFLY(Op) x = Op(x, across(x, d))
#define TREE(Op, Width) HALVING(Width) x = Op(x, down(x, d, Width))
#define SCAN(Op, Width, Condition)                                                                 \
  DOUBLING(Width) {                                                                                \
    auto below = up(x, d, Width);                                                                  \
    if (Condition)                                                                                 \
      x = Op(x, below);                                                                            \
  }

// clang-format off
ONE_WAVE(whole_sum, u32, HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_sum_upward, u32, DOUBLING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_min, int, HALVING(warpSize) BUTTERFLY(MIN))
ONE_WAVE(whole_and, u32, x |= ~(1u << lane % 31); HALVING(warpSize) BUTTERFLY(AND))
ONE_WAVE(whole_xor, u32, HALVING(warpSize) BUTTERFLY(XOR))
ONE_WAVE(whole_short_sum, u16, HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_long_sum, u64, HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_long_max, u64, HALVING(warpSize) BUTTERFLY(MAX))
ONE_WAVE(whole_float_max, float, HALVING(warpSize) BUTTERFLY(MAX))
ONE_WAVE(whole_double_min, double, HALVING(warpSize) BUTTERFLY(MIN))
ONE_WAVE(whole_float_sum_upward, float, DOUBLING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_half_sum_upward, f16, DOUBLING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_half2_max, f16x2, HALVING(warpSize) BUTTERFLY(MAX))
ONE_WAVE(whole_tree_broadcast, u32, TREE(ADD, warpSize); x = __shfl(x, 0))
ONE_WAVE(whole_scan, u32, SCAN(ADD, warpSize, lane >= d))
ONE_WAVE(whole_scan_by_thread, int, SCAN(MAX, warpSize, int(threadIdx.x % warpSize) - d >= 0))
ONE_WAVE(whole_scan_of_32, u32, SCAN(OR, 32, !(lane % 32 < d)))
ONE_WAVE(whole_exclusive_scan, u32, u32 own = x; SCAN(ADD, warpSize, lane >= d); x -= own)
ONE_WAVE(whole_two_in_one_loop, u32, u32 y = ~x;
         HALVING(warpSize) { BUTTERFLY(ADD); y = MAX(y, across(y, d)); } x ^= y)
ONE_WAVE(whole_long_sum_of_words, u64, x = u32(x); HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(whole_long_tree, u64, TREE(ADD, warpSize); if (lane) return)
ONE_WAVE(whole_max_by_comparing, float, HALVING(warpSize) { float y = across(x, d); x = x > y ? x : y; })
ONE_WAVE(whole_half_min_by_comparing, f16, HALVING(warpSize) { f16 y = across(x, d); x = y < x ? y : x; })
ONE_WAVE(whole_three_side_by_side, u32, u32 y = ~x * 3, z = x >> 3;
         HALVING(warpSize) { BUTTERFLY(ADD); y += across(y, d); z += across(z, d); } x ^= y * z)

// Which way is cheapest for these depends on the GPU.
ONE_WAVE(any_sum_of_32, u32, HALVING(32) BUTTERFLY(ADD))
ONE_WAVE(any_float_sum, float, HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(any_two_float_sums, float, float y = 1 / x;
         HALVING(warpSize) { BUTTERFLY(ADD); y += across(y, d); } x /= y)
ONE_WAVE(any_double_sum, double, HALVING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(any_float_scan, float, SCAN(ADD, warpSize, lane >= d))
ONE_WAVE(any_long_scan, u64, SCAN(ADD, warpSize, lane >= d))
ONE_WAVE(any_tree, float, TREE(ADD, warpSize); if (lane) return)
ONE_WAVE(any_tree_of_8, u32, TREE(OR, 8); if (lane % 8) return)
ONE_WAVE(any_sum_of_products, float, x *= lane + 0.3f; DOUBLING(warpSize) BUTTERFLY(ADD))
ONE_WAVE(any_arg_max, u32, x %= 5; u32 at = lane; HALVING(warpSize) {
           u32 y = across(x, d), its = across(at, d);
           if (y > x || (y == x && its < at)) x = y, at = its;
         } x += at * 8)

ONE_WAVE(near_subtraction, u32, HALVING(warpSize) BUTTERFLY(SUBTRACT))
ONE_WAVE(near_step_left_out, u32, HALVING(warpSize) if (d != 4) BUTTERFLY(ADD))
ONE_WAVE(near_step_repeated, u32, HALVING(warpSize) { BUTTERFLY(ADD); if (d == 4) BUTTERFLY(ADD); })
ONE_WAVE(near_partial_result, u32, HALVING(warpSize) { BUTTERFLY(ADD); out[128 + lane] ^= x; })
ONE_WAVE(near_tree_read_everywhere, u32, TREE(ADD, warpSize))
ONE_WAVE(near_scan_off_by_one, u32, SCAN(ADD, warpSize, lane > d))
ONE_WAVE(near_mixed_operations, u32, HALVING(warpSize) x = d & 10 ? x + across(x, d) : x ^ across(x, d))
// clang-format on
