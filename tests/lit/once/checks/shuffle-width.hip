// RUN: %clang %verify %plugin %s
// RUN: %clang %verify %plugin %s -DROCM_7
// RUN: %clang -x hip --offload-arch=gfx1100 -fsyntax-only %names %plugin %s 2>&1 | count 0
#include "wave-names.h"

#define WARP 32
// expected-warning@+1 {{in 32s}}
#define BROADCAST(v) __shfl(v, 0)
INLINE int from(int v, int source, int width = warpSize) { return __shfl(v, source, width); }
INLINE int leader(int v) { return __shfl(v, 0); } // expected-warning {{[wavefold-shuffle-width]}}
INLINE u32 my_lane() { return threadIdx.x & 31; }

KERNEL bugs(int *out) {
  u32 lane = threadIdx.x % WARP;
  int v = out[threadIdx.x];
  out[0] = __shfl(v, 31);               // expected-warning {{'__shfl' spans all 64 lanes}}
  out[1] = __shfl(v, lane ^ 1);         // expected-warning {{give it a width of 32}}
  out[2] = __shfl(v, 0, warpSize);      // expected-warning {{give it a width of 32}}
  out[3] = __shfl_sync(~0ull, v, 0);    // expected-warning {{give it a width of 32}}
  out[4] = from(v, out[9] & 31);        // expected-warning {{'from' spans}}
  out[5] = leader(v) + __shfl_up(v, 1); // expected-warning {{'__shfl_up' spans}}
  out[6] = __shfl_down(v, 1);           // expected-warning {{'__shfl_down' spans}}
  out[7] = __any(v);                    // expected-warning {{take the group's half}}
  out[8] = __popcll(__ballot(v));       // expected-warning {{take the group's half}}
  for (int i = 0; i < WARP && i < out[9]; ++i)
    out[i] = __shfl(v, i); // expected-warning {{give it a width of 32}}
  for (int i = 0; i < out[9]; ++i)
    out[i] = __shfl(v, i); // expected-warning {{give it a width of 32}}
}

KERNEL reduces_two_groups(int *out, int v) {
  for (int d = warpSize / 2; d; d /= 2)
    v += __shfl_xor(v, d); // expected-warning {{keep its distance below 32}}
  out[threadIdx.x / 32] = v;
}

struct Warp {
  u32 lane;
  __device__ Warp() : lane(threadIdx.x % 32) {}
  __device__ int first(int v) const {
    return __shfl(v, 0); // expected-warning {{in 32s}}
  }
};
KERNEL rows_by_their_index(int *out) {
  *out = __shfl(out[threadIdx.y * 32 + threadIdx.x], 0); // expected-warning {{in 32s}}
}

template <int Size> __global__ void in_template(int *out) {
  out[(blockIdx.x * blockDim.x + threadIdx.x) / Size] =
      __shfl(out[threadIdx.x], 0); // expected-warning {{in 32s}}
}
KERNEL id_from_function(int *out) { out[my_lane()] = BROADCAST(out[threadIdx.x]); }
KERNEL rows(int *out) {
  out[threadIdx.y] = __shfl(out[threadIdx.x], 0); // expected-warning {{in 32s}}
}

KERNEL only_its_reduction_says_32(int *out) {
  int v = out[threadIdx.x];
  for (int d = 16; d; d /= 2)
    v += __shfl_down(v, d);
  *out = __shfl(v, 0); // expected-warning {{give it a width of 32}}
}

KERNEL stays_in_its_group(int *out) {
  u32 lane = threadIdx.x & 31;
  int v = out[threadIdx.x];
  out[0] = __shfl(v, 0, 32) + from(v, 0, 32) + __shfl(v, threadIdx.x ^ 1) +
           __shfl(v, (threadIdx.x + out[1]) / 2);
  for (int d = 16; d; d /= 2)
    v += __shfl_down(v, d) + __shfl_xor(v, d);
  for (int d = 1; d < 32; d *= 2)
    if (int before = __shfl_up(v, d); lane >= d)
      v += before;
  if (threadIdx.x / 32 == 0)
    v = __shfl(v, 0);
  if (warpSize == 32)
    v = __shfl(v, 0) + __any(v);
  for (int d = 32; d < warpSize; d *= 2)
    *out += __shfl_xor(v, d);
  while (__any(v > 0))
    v -= v > 0;
  out[1] = v;
}

KERNEL same_in_both_halves(int *out, int seed) {
  __shared__ int partial[4];
  u32 lane = threadIdx.x % 32;
  int total = lane < 4 ? partial[lane] : 0;
  for (int d = 2; d; d /= 2)
    total += __shfl_xor(total, d);
  out[threadIdx.x] = __shfl(total, 0) + __shfl(lane == 0 ? seed : 0, 0);
}

KERNEL reads_a_bitmap(int *out) {
  if (__any(out[threadIdx.x / 32] >> threadIdx.x % 32 & 1))
    *out = 1;
}
INLINE int wave_total(int v) {
  for (int d = warpSize / 2; d; d /= 2)
    v += __shfl_down(v, d);
  return __shfl(v, 0);
}
KERNEL scales_each_32(int *out) { *out = wave_total(out[threadIdx.x] * out[threadIdx.x / 32]); }

INLINE int whole_wave(int v) { return __shfl(v, 0); }
KERNEL knows_both(int *out) {
  out[threadIdx.x % 32 + threadIdx.x / warpSize] = whole_wave(*out) + __any(*out);
}
KERNEL picks_a_half(int *out) { out[threadIdx.x % 32] = __shfl(*out, 0) + (threadIdx.x & 32); }
KERNEL one_group(int *out) { out[threadIdx.x % 32] = __shfl(*out, 0); }
KERNEL first_row(int *out) {
  if (threadIdx.y == 0)
    out[threadIdx.x] = __shfl(*out, 0);
}

void launch(int *out) {
  in_template<32><<<1, 64>>>(out);
  rows<<<1, dim3(32, 4)>>>(out);
  first_row<<<1, dim3(32, 4)>>>(out);
  one_group<<<1, 32>>>(out);
}
