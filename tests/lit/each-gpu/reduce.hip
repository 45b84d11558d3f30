// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 %s | %check
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-disable=reduce %s \
// RUN:   | not grep fallback
#include "tests/support/MiniHip.h"
#define FUNCTION extern "C" __attribute__((device, used))

template <class T> INLINE T sum(T x, int width) {
  for (int d = width / 2; d > 0; d /= 2)
    x += __shfl_xor(x, d);
  return x;
}

// CHECK-LABEL: {{^}}scan:
// CHECK-NOT: {{ds_|v_cndmask}}
// CHECK: row_shr:8
// GFX9: row_bcast:15
// CHECK-NOT: {{ds_|v_cndmask}}
// CHECK: s_setpc
// CHECK: ds_bpermute
// CHECK: s_setpc
FUNCTION u32 scan(u32 x) {
  for (int d = 1; d < 32; d *= 2)
    if (u32 below = __shfl_up(x, d, 32); __lane_id() % 32 >= d)
      x += below;
  return x;
}

// CHECK-LABEL: {{^}}neighbours_share_a_test:
// GFX9: s_cmp_eq_u64 exec, -1
// CHECK-NOT: s_cmp_{{.*}} exec
FUNCTION u32 neighbours_share_a_test(u32 x, u32 y) {
  u32 first = sum(x, warpSize), second = sum(y, warpSize);
  return first * second;
}

// CHECK-LABEL: {{^}}certainly_full:
// CHECK-NOT: {{fallback|ds_|s_cmp_.* exec}}
KERNEL(certainly_full, WAVEFOLD_BLOCK(128)) { out[threadIdx.x] = sum(in[threadIdx.x], warpSize); }

// CHECK-LABEL: {{^}}maximum_is_quieted_once:
// CHECK: v_max{{(_num)?}}_f32_e32
// CHECK-NOT: v_max{{(_num)?}}_f32_e32
// CHECK-COUNT-4: v_max{{(_num)?}}_f32{{.*}}_dpp
// CHECK-NOT: v_max
KERNEL(maximum_is_quieted_once, WAVEFOLD_BLOCK(128)) {
  float x = as<float>(in[threadIdx.x]);
  for (int d = 8; d > 0; d /= 2)
    x = __builtin_fmaxf(x, __shfl_xor(x, d));
  out[threadIdx.x] = as<u32>(x);
}

// CHECK-LABEL: {{^}}subtraction_is_no_reduction:
// CHECK-NOT: fallback
FUNCTION u32 subtraction_is_no_reduction(u32 x) {
  for (int d = 16; d > 0; d /= 2)
    x = x * 3 - __shfl_xor(x, d);
  return x;
}

// CHECK-LABEL: {{^}}turned_off:
// CHECK-NOT: {{_dpp|fallback}}
KERNEL(turned_off, WAVEFOLD_OFF) { out[threadIdx.x] = sum(in[threadIdx.x], 32); }
