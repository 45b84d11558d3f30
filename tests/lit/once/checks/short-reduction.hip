// RUN: %clang %verify %plugin %s
// RUN: %clang %verify %plugin %s -DROCM_7
// RUN: %clang -x hip --offload-arch=gfx1100 -fsyntax-only %names %plugin %s 2>&1 | count 0
#include "wave-names.h"

#define HALF_WARP 16
INLINE int down(int v, int distance) { return __shfl_down(v, distance); }

template <class T> INLINE T sum(T v) {
  for (int d = HALF_WARP; d > 0; d >>= 1) // expected-warning {{[wavefold-short-reduction]}}
    v += down(v, d);
  return v;
}
KERNEL through_helpers(int *out) { out[threadIdx.x / warpSize] = sum(out[threadIdx.x]); }

KERNEL other_loops(int *out) {
  int v = out[threadIdx.x], d = 16;
  while (d) { // expected-warning {{this reduction covers 32 lanes}}
    v += __shfl_xor(v, d, warpSize);
    d = d / 2;
  }
  for (int step = 0; step < 5; ++step)
    v += __shfl_xor(v, 1 << step); // expected-warning {{this reduction covers 32 lanes}}
  for (int d = 1; d < 32; d *= 2)  // expected-warning {{this scan covers 32 lanes}}
    if (int before = __shfl_up(v, d); __lane_id() >= d)
      v += before;
  *out = v;
}

KERNEL unrolled(int *out) {
  int v = out[threadIdx.x];
  v += __shfl_down(v, 16); // expected-warning {{this reduction covers 32 lanes}}
  v += __shfl_down(v, 8);
  v += __shfl_down(v, 4);
  v += __shfl_down(v, 2);
  v += __shfl_down(v, 1);
  out[threadIdx.x >> 6] = v;
}

#define HALF_SUM(v, ...)                                                                           \
  for (int d = 16; d; d /= 2)                                                                      \
  v += __shfl_down(v, d, ##__VA_ARGS__)

KERNEL says_its_width(int *out, int v) {
  HALF_SUM(v, 32);
  out[threadIdx.x / warpSize] = v;
}
KERNEL stores_each_half(int *out, int v) {
  HALF_SUM(v);
  if (__lane_id() % 32 == 0)
    out[threadIdx.x / warpSize] += v;
}
KERNEL names_each_half(int *out, int v) {
  HALF_SUM(v);
  if (__lane_id() == 0 || __lane_id() == 32)
    *out += v;
}
KERNEL joins_the_halves(int *out, int v) {
  HALF_SUM(v);
  if (warpSize == 64)
    v += __shfl_down(v, 32);
  out[threadIdx.x / warpSize] = v;
}
KERNEL low_lanes_alone(int *out, int v) {
  if (__lane_id() < 32)
    HALF_SUM(v);
  *out = v;
}
KERNEL second_stage(int *out) {
  int v = threadIdx.x < blockDim.x / warpSize ? out[threadIdx.x % warpSize] : 0;
  HALF_SUM(v);
  *out = v;
}
KERNEL other_sizes(int *out, int v) {
  for (int d = 8; d; d /= 2)
    v += __shfl_down(v, d);
  for (int d = warpSize / 2; d; d /= 2)
    v += __shfl_down(v, d);
  out[threadIdx.x / warpSize] = v;
}
constexpr int ValuesInBlock = 32;
KERNEL names_its_group(int *out, int v) {
  for (int d = ValuesInBlock / 2; d; d /= 2)
    v += __shfl_xor(v, d);
  out[__lane_id()] = v;
}
KERNEL every_lane_keeps_its_sum(int *out) {
  int v = out[threadIdx.x / warpSize];
  for (int d = 16; d; d /= 2)
    v += __shfl_xor(v, d);
  out[threadIdx.x] = v;
}
KERNEL has_no_ids(int *out, int v) {
  HALF_SUM(v);
  out[threadIdx.x] = v;
}
