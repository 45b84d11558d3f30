// RUN: %clang %verify %plugin %s -DROCM_7 -DSYNC_TEMPLATES
// RUN: %clang -x hip --offload-arch=gfx1100 -fsyntax-only %names %plugin %s -DSYNC_TEMPLATES \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=warning:
#include "wave-names.h"

constexpr u64 Everyone = ~0ull;

KERNEL few_lanes(int *out) {
  // CHECK: :[[@LINE+3]]:{{.*}} warning: this mask names lane 16, which is not here on wave32
  // expected-warning@+2 {{names lane 16, which is not here on wave64}}
  if (__lane_id() < 16)
    *out = __any_sync(Everyone, *out);
}

INLINE int any(int p) {
  return __any_sync(Everyone, p); // expected-warning {{[wavefold-absent-lanes]}}
}
KERNEL two_stages(int *out) {
  int found = any(*out), group = threadIdx.x / 32;
  if (group == 0)
    *out = any(found);
}
KERNEL leaves_early(int *out) {
  if (threadIdx.x >= 96)
    return;
  *out = __any_sync(-1ll, *out); // expected-warning {{names lane 32}}
}
KERNEL small_block(int *out) {
  *out = __any_sync(Everyone, *out); // expected-warning {{names lane 32}}
}

KERNEL fine(int *out, u32 count) {
  if (threadIdx.x < 64 || threadIdx.x / warpSize == 2 || threadIdx.x < warpSize)
    out[0] = __any_sync(Everyone, *out);
  if (threadIdx.x < 32)
    out[1] = __any_sync(0xffffffffull, *out) + __any_sync(__activemask(), *out);
  if (threadIdx.x < count)
    out[2] = __any_sync(Everyone, *out);
}
KERNEL short_rows(int *out) {
  if (threadIdx.x < 32)
    out[threadIdx.y] = __any_sync(Everyone, *out);
}

void launch(int *out) {
  small_block<<<1, 32>>>(out);
  short_rows<<<1, dim3(32, 2)>>>(out);
}
