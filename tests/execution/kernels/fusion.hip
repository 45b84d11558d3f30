// Kernels in which a rule removes what stands between a product and a sum, or comes between them.
#include "tests/support/MiniHip.h"

#define FLOATS(Name, ...)                                                                          \
  INLINE void Name##_body(float *out, const float *a, u32 t, float scale, float c);                \
  KERNEL(Name, __VA_ARGS__) {                                                                      \
    Name##_body((float *)out, (const float *)in, threadIdx.x, as<float>(in[510]),                  \
                as<float>(in[511]));                                                               \
  }                                                                                                \
  INLINE void Name##_body(float *out, const float *a, u32 t, float scale, float c)

FLOATS(below_best) {
  float v = a[t] * scale, best = v;
  int at = t;
#pragma unroll
  for (int m = 16; m; m /= 2) {
    float other = __shfl_xor(best, m);
    int there = __shfl_xor(at, m);
    if (other > best || (other == best && there < at))
      best = other, at = there;
  }
  out[t] = v - best;
  out[64 + t] = at;
}

FLOATS(always_true) {
  float product = a[t] * scale;
  out[64 + t] = product;
  if (__lane_id() < warpSize)
    out[t] = product - c;
}

FLOATS(true_by_shape, WAVEFOLD_BLOCK(64)) {
  float product = a[t] * scale;
  out[64 + t] = product;
  if (t < 64)
    out[t] = product - c;
}

FLOATS(one_turn_by_shape, WAVEFOLD_BLOCK(64)) {
  float product = a[t] * scale;
  for (u32 i = t; i < 64; i += blockDim.x)
    out[i] = product + a[64 + i];
}

// From LLVM 24, a product that has one user moves into that user's loop.
FLOATS(lone_product_before_loop, WAVEFOLD_BLOCK(64)) {
  float product = a[t] * scale, other = a[64 + t] * c;
  if (t >= 64)
    out[t] = other;
#pragma nounroll
  for (u32 i = t; i < 128; i += blockDim.x)
    out[i] = product + a[128 + i] + other;
}

FLOATS(lone_products_before_loop, WAVEFOLD_BLOCK(64)) {
  float first = a[t] * scale, sum = 0;
  if (t >= 64)
    out[t] = first;
#pragma nounroll
  for (u32 i = t; i < 192; i += blockDim.x)
    sum += __shfl_xor(first + a[64 + i] * c, 1);
  out[t] = sum;
}

FLOATS(constant_by_shape, WAVEFOLD_BLOCK(64)) { out[t] = float(blockDim.x + 3) * 0.3f + a[t]; }

FLOATS(own_lane) { out[t] = __shfl(a[t] * scale, 0, 1) - c; }
FLOATS(own_lane_negated) { out[t] = c + __shfl_xor(-(a[t] * scale), 0); }
FLOATS(own_lane_of_double) { ((double *)out)[t] = __shfl(a[t] / 3.0 * (scale / 7.0), 0, 1) - c; }

FLOATS(sum_of_products) {
  float x = a[t] * a[64 + t];
  for (int m = 1; m < warpSize; m *= 2)
    x += __shfl_xor(x, m);
  out[t] = x;
}

FLOATS(sums_of_vector_elements) {
  using Pair = float __attribute__((ext_vector_type(2)));
  Pair product = ((const Pair *)a)[t] * ((const Pair *)a)[64 + t];
  float x = product.x, y = product.y;
  for (int m = 1; m < warpSize; m *= 2)
    x += __shfl_xor(x, m);
  for (int m = 1; m < warpSize; m *= 2)
    y += __shfl_xor(y, m);
  out[t] = x;
  out[64 + t] = y;
}

// The test for a full wave ends the block that the product and the sum shared.
FLOATS(reduction_in_between) {
  float product = a[t] * scale, best = a[64 + t];
  out[64 + t] = product;
  for (int m = warpSize / 2; m; m /= 2)
    best = __builtin_fmaxf(best, __shfl_xor(best, m));
  out[t] = product - best;
}

// Stock LLVM does not split a packed product that has two users.
FLOATS(element_of_pair, WAVEFOLD_BLOCK(64)) {
  using Pair = float __attribute__((ext_vector_type(2)));
  Pair product = ((const Pair *)a)[t] * ((const Pair *)a)[64 + t];
  out[t] = product.x + (t < 64 ? c : product.y);
}

// The shuffle becomes a v_readlane of a uniform value, which the code generator drops.
FLOATS(uniform_product, WAVEFOLD_BLOCK(64)) { out[t] = __shfl(a[t / warpSize] * scale, 5) - a[t]; }

// The difference is +0, and its negation would be -0.
FLOATS(zero_by_shape, WAVEFOLD_BLOCK(64)) {
  out[t] = (float(threadIdx.y) - __builtin_floorf(a[t] * a[t] / 8)) * c;
}

// The sum overflows, and the fused one would not.
FLOATS(doubled_by_own_lane) {
  float x = as<float>(as<u32>(a[t]) & 0x7fffff | 0x7f000000),
        limit = as<float>(as<u32>(x) ^ 1u << 31);
  out[t] = x + __shfl_xor(x, 0) + limit;
}
