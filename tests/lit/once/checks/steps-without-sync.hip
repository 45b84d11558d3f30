// RUN: %clang %verify %plugin %s
// RUN: %clang -x hip --offload-arch=gfx90a --cuda-device-only -fsyntax-only %names -I%root/headers \
// RUN:   %plugin %s -fdiagnostics-parseable-fixits 2>&1 | FileCheck %s --implicit-check-not=fix-it:
#include "wave-names.h"

#include <wavefold/wave.hpp>

__device__ void __syncthreads();

KERNEL steps(int *out) {
  __shared__ int cells[64];
  int t = threadIdx.x;
  if (t < 32) {
    cells[t] += cells[t + 32];
    // CHECK: fix-it:{{.*}}:{[[@LINE+2]]:5-{{.*}}:"wavefold::wave_barrier();\n    cells"
    // expected-warning@+1 {{wave_barrier() between the steps [wavefold-steps-without-sync]}}
    cells[t] += cells[t + 16];
    // CHECK: fix-it:{{.*}}:{[[@LINE+1]]:5-{{.*}}:"wavefold::wave_barrier();\n    if"
    if (t < 8)
      cells[t] += cells[t + 8]; // expected-warning {{shared memory}}
  }
}

INLINE void in_loop(float *cells, unsigned t) {
  // CHECK: fix-it:{{.*}}:{[[@LINE+1]]:{{.*}}:"wavefold::wave_barrier(), d"
  for (unsigned d = 16; d > 0; d /= 2)
    if (t < d)
      cells[t] += cells[t + d]; // expected-warning {{wave_barrier}}
}
KERNEL calls_loop(float *out) {
  __shared__ float cells[32];
  in_loop(cells, threadIdx.x);
}

KERNEL across_waves(int *out) {
  __shared__ int cells[128];
  if (threadIdx.x < 128)
    cells[threadIdx.x] = *out;
  if (threadIdx.x < 64)
    *out = cells[threadIdx.x + 64]; // expected-warning {{put __syncthreads() between the steps [}}
}

// All that follows is right.
KERNEL synchronised(int *out) {
  __shared__ int cells[64];
  int t = threadIdx.x;
  cells[t] += cells[t + 32];
  __syncthreads();
  cells[t] += cells[t + 16];
  wavefold::wave_barrier();
  cells[t] += cells[t + 8];
  asm volatile("" ::: "memory");
  for (int d = 4; d > 0; d /= 2) {
    cells[t] += cells[t + d];
    __syncthreads();
  }
}

KERNEL through_volatile(int *out) {
  __shared__ int cells[64];
  volatile int *seen = cells;
  seen[threadIdx.x] += seen[threadIdx.x + 2];
  seen[threadIdx.x] += seen[threadIdx.x + 1];
}

KERNEL own_cells(int *out) {
  __shared__ int cells[128];
  int t = threadIdx.x;
  cells[2 * t] = 1;
  *out = cells[2 * t] + cells[2 * t + 1];
  __syncthreads();
  if (t < 32) {
    cells[t] += cells[t + 64];
    cells[t] += cells[t + 32];
  }
  __syncthreads();
  if (*out)
    cells[t] = 2;
  else
    *out = cells[t + 1];
  out[t] += out[t + 2];
  out[t] += out[t + 1];
}
