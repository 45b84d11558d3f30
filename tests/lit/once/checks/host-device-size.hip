// RUN: %clang %verify %plugin %s -DROCM_7
// On gfx1100 the host's 32 is right, and its WAVEFOLD_WAVE_SIZE of 64 is not.
// RUN: %clang -x hip --offload-arch=gfx1100 -fsyntax-only %names -I%root/headers %plugin %s \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=warning:
// The second parse leaves no trace in the list of dependencies.
// RUN: %clang %verify %plugin %s -DROCM_7 -Xclang -MT -Xclang unit -Xclang -dependency-file \
// RUN:   -Xclang - | grep unit: | count 1
#include "wave-names.h"

#include <wavefold/config.hpp>

#if defined(__gfx90a__) || defined(__gfx942__)
#define CDNA
#endif
#define LANES 32
#ifdef CDNA
#undef LANES
#define LANES 64
constexpr int Tile = 16;
#else
constexpr int Tile = 4 * 4;
#endif

constexpr int lanes() {
#ifdef __GFX9__
  return 64;
#endif
  return 32;
}
struct Scratch {
  int words[LANES];
};

KERNEL kernel(int *out) {}
template <int Size> __global__ void sized(int *out) {}
template <int Size> void launch_with(int *out) {
  kernel<<<1, Size>>>(out); // expected-warning {{LANES differs}}
}
int waves_for(int threads) { return (threads + LANES - 1) / LANES; }

void bugs(int *out, int rows) {
  // expected-warning@+1 {{LANES differs between the host and gfx90a, so this launch counts with 2 where device code has 4}}
  kernel<<<8 / (128 / LANES), 128>>>(out);
  kernel<<<waves_for(rows), 64>>>(out); // expected-warning {{[wavefold-host-device-size]}}
  dim3 block;
  block.x = 4 * lanes();
  kernel<<<1, block>>>(out);               // expected-warning {{lanes differs}}
  sized<LANES><<<1, 64>>>(out);            // expected-warning {{this launch}}
  hipMalloc(&out, rows * sizeof(Scratch)); // expected-warning {{this allocation}}
  out = new int[rows * LANES];             // expected-warning {{this allocation}}
  launch_with<LANES>(out);
  struct {
    int threads;
  } plan;
  plan.threads = 2 * LANES;
  kernel<<<1, plan.threads>>>(out); // expected-warning {{with 64 where device code has 128}}
  // CHECK: :[[@LINE+1]]:{{.*}} warning: WAVEFOLD_WAVE_SIZE differs between the host and gfx1100
  kernel<<<1, WAVEFOLD_WAVE_SIZE>>>(out);
}

void fine(int *out, const hipDeviceProp_t &gpu) {
  kernel<<<Tile, 128 / LANES * LANES>>>(out);
  kernel<<<1, gpu.warpSize>>>(out);
  if (gpu.warpSize == 32)
    kernel<<<1, LANES>>>(out);
  *out = LANES;
}
