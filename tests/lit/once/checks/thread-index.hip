// RUN: %clang %verify %plugin %s
// RUN: %clang %verify %plugin %s -DROCM_7
#include "wave-names.h"

INLINE int helper() { return threadIdx.x % warpSize; } // expected-warning {{block of 65x2}}
[[wavefold::block(65, 2)]] __global__ void calls(int *out) { *out = helper(); }

[[wavefold::block(16, 16)]] __global__ void tile(int *out) {
  int x = threadIdx.x;
  out[0] = x & (warpSize - 1);     // expected-warning {{lane id in a block of 16x16 on wave64}}
  out[1] = threadIdx.x / warpSize; // expected-warning {{[wavefold-thread-index]}}
  int wave = threadIdx.x >> 6;     // expected-warning {{use wavefold::wave_id()}}
  int lane = threadIdx.x % 32;     // expected-warning {{use wavefold::lane_id()}}
  int column = threadIdx.x % 64;
  out[2] = (threadIdx.y * 16 + threadIdx.x) % warpSize;
}

[[wavefold::block(32, 8)]] __global__ void half_waves(int *out) {
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (warpSize == 32)
    *out = threadIdx.x % warpSize;
}

__global__ void launched(int *out) { *out = threadIdx.x % warpSize; } // expected-warning {{4x4x8}}
__global__ void linear(int *out) { *out = threadIdx.x % warpSize + threadIdx.x / warpSize; }
__global__ void unknown(int *out) { *out = threadIdx.x % warpSize; }

[[wavefold::block(64, 4)]] __global__ void rows(int *out, int (*table)[2]) {
  out[threadIdx.y] = threadIdx.x / warpSize; // expected-warning {{wave id in a block of 64x4}}
  out[4] = threadIdx.x % warpSize;
  int in_row = threadIdx.x / warpSize, in_table = threadIdx.x / warpSize;
  out[threadIdx.y * (64 / warpSize) + in_row] = table[threadIdx.y][in_table];
}

void launch(int *out, dim3 block) {
  launched<<<1, dim3(4, 4, 8)>>>(out);
  linear<<<1, 100>>>(out);
  unknown<<<1, block>>>(out);
}
