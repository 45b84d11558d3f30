// Each error that HIP 7's headers bring gets a note, and no other error does.
// DEFINE: %{parse} = not %clang -x hip --offload-arch=gfx90a %names -DROCM_7 -DSYNC_TEMPLATES %plugin \
// DEFINE:   -fsyntax-only -fno-caret-diagnostics -w %s
// RUN: %{parse} -DCONSTANTS 2>&1 | FileCheck %s --implicit-check-not=wavefold:
// RUN: %{parse} -DGLOBAL --cuda-device-only 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: %{parse} 2>&1 | FileCheck %s --check-prefix=MASK --implicit-check-not=wavefold:
// RUN: not %clang -x hip --offload-arch=gfx90a %names -DROCM_7 -DSYNC_TEMPLATES %plugin \
// RUN:   --cuda-device-only -fsyntax-only -fdiagnostics-parseable-fixits %s 2>&1 | FileCheck %s --check-prefix=EDIT
#include "wave-names.h"

#ifdef CONSTANTS
#define WARP warpSize
template <int N> __device__ int sum(int);
// CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize is not a constant {{.*}} WAVEFOLD_WAVE_SIZE
constexpr int Twice = 2 * WARP;

KERNEL constants(int *out) {
  const int lanes = warpSize;
  // CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
  __shared__ int partial[1024 / warpSize];
  // CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
  out[0] = sum<warpSize / 2>(1);
  // CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
  out[1] = sum<lanes>(1);
  // CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
  int own[256 / warpSize] = {};
  // CHECK: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
#pragma unroll warpSize
  for (int i = 0; i < *out; ++i)
    out[i] = i;
  out[2] = sum<1>(warpSize, warpSize);
  constexpr int other = *out;
}
#elif defined(GLOBAL)
static const int Global = warpSize;
// GLOBAL: :[[@LINE+1]]:{{.*}} note: wavefold: warpSize
KERNEL global_constant(int *out) { *out = Global; }
#else
KERNEL masks(int *out) {
  // MASK: :[[@LINE+3]]:{{.*}} note: wavefold: write __activemask()
  // EDIT: :[[@LINE+2]]:{{.*}} warning: '__shfl_sync' needs a 64-bit mask {{.*}} [wavefold-sync-mask]
  // EDIT: fix-it:{{.*}}:"__activemask()"
  out[0] = __shfl_sync(0xffffffff, *out, 0);
  out[1] = __shfl_sync(~0ull, *out, 0);
}
#endif
