// RUN: %clang %verify --no-offload-arch=gfx90a --offload-arch=gfx1100 %plugin %s
// RUN: %clang %verify --no-offload-arch=gfx90a --offload-arch=gfx1100 %plugin %s -DROCM_7
// RUN: %clang -x hip --offload-arch=gfx90a -fsyntax-only %names %plugin %s 2>&1 | count 0
#include "wave-names.h"

constexpr int Wave = 64;
template <int Size> INLINE int sum(int v) {
  for (int d = Size / 2; d; d /= 2)
    v += __shfl_xor(v, d, Size); // expected-warning {{[wavefold-assumes-64]}}
  return v;
}

KERNEL names_high_lanes(int *out, int v) {
  for (int i = 0; i < Wave; ++i)
    out[i] = __shfl(v, i);                    // expected-warning {{reaches past lane 31}}
  out[0] = sum<Wave>(v) + __shfl_down(v, 32); // expected-warning {{reaches past lane 31}}
  out[1] = __builtin_amdgcn_readlane(v, 40);  // expected-warning {{reaches past lane 31}}
  out[2] = __ballot(v) == ~0ull;              // expected-warning {{never has 64 lanes}}
}

KERNEL counts_in_64s(int *out, int v) {
  u32 lane = threadIdx.x & 63;
  out[0] = __shfl(v, 63 - lane); // expected-warning {{reaches past lane 31}}
  out[1] = __shfl(v, 0);         // expected-warning {{counts threads in 64s}}
  out[2] = __any(v);             // expected-warning {{counts threads in 64s}}
  for (int d = warpSize / 2; d; d /= 2)
    v += __shfl_down(v, d); // expected-warning {{counts threads in 64s}}
  out[3] = __shfl(v, lane ^ 1) + __shfl_xor(v, 16) + __shfl(v, 0, 16);
}

INLINE int max(int a, int b) { return a > b ? a : b; }
INLINE int widest_step(int v, int distance) {
  v += __shfl_xor(v, distance);
  return v;
}
#ifdef __GFX9__
constexpr int Lanes = 64;
#else
constexpr int Lanes = 32;
#endif

KERNEL fine(int *out, int v, int width) {
  if (warpSize == 64)
    v += __shfl_down(v, 32) + widest_step(v, 32) + (__ballot(v) == ~0ull);
  if (width > 32)
    v += __shfl_down(v, 32);
  for (int d = 32; d; d /= 2)
    if (d < warpSize)
      v += __shfl_down(v, d);
  v = max(v, __shfl_xor(v, 32));
  out[threadIdx.x % Lanes] =
      __shfl(v, 63) + __shfl(v, 40, 8) + __shfl_xor(v, Lanes / 2) + widest_step(v, 16);
}

template <int WarpSize> __global__ void by_name(int *out) { *out = __shfl_xor(*out, WarpSize / 2); }
template <int Size> __global__ void by_choice(int *out) { *out = __shfl_xor(*out, Size / 2); }
KERNEL by_test(int *out) { *out = __shfl_xor(*out, 32); }
void launch(int *out, const hipDeviceProp_t &gpu, int size) {
  by_name<64><<<1, 64>>>(out);
  size > 32 ? by_choice<64><<<1, 64>>>(out) : by_choice<32><<<1, 64>>>(out);
  switch (gpu.warpSize) {
  case 64:
    by_test<<<1, 64>>>(out);
  }
}
