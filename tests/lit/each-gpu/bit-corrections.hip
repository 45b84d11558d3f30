// Stock Clang crashes on the first of these and miscompiles the others.
// DEFINE: %{compile} = %clang %gpu %plugin -fplugin-arg-wavefold-disable=permute,sdwa %s
// RUN: %{compile} -O3 | %check
#include "bare.h"

// CHECK-LABEL: {{^}}or_of_ballot:
// CHECK: v_cmp_lt_u
// CHECK: v_or_b32
FUNCTION u32 or_of_ballot(u32 p, u32 q) {
  u32 x = p >> 24, y = q >> 24;
  return (x + y) | u32(__builtin_amdgcn_ballot_w64(x < y));
}

// CHECK-LABEL: {{^}}sign_into_float:
// CHECK: v_ashrrev_i32
// CHECK-NOT: sdwa
FUNCTION float sign_into_float(int a, float b) { return __builtin_bit_cast(float, a >> 16) * b; }

// CHECK-LABEL: {{^}}sign_under_data:
// CHECK: v_ashrrev_i32
// CHECK-NOT: v_perm
FUNCTION u32 sign_under_data(int a, u32 b) { return a >> 24 | b << 8; }

// The correction does not cost later loads the scalar unit.
// CHECK-LABEL: {{^}}load_after_sign:
// CHECK: Inner Loop Header
// CHECK-NOT: global_load
// CHECK: s_load_
KERNEL load_after_sign(u32 *out, const u32 *in, u32 count) {
  u32 a = tx(), sum = 0;
#pragma nounroll
  for (u32 i = 0; i < count; ++i) {
    sum = int(a) >> 24 | sum << 8;
    a = a * in[i] + sum;
  }
  out[tx()] = sum;
}

// CHECK-LABEL: {{^}}zero_fill_in_permute:
// BEFORE23: 0x4030504
// FROM23: 0xc070100
FUNCTION u32 zero_fill_in_permute(u32 a, u32 b) {
  return __builtin_amdgcn_perm(a >> 16, b, 0x0c070100) | b << 24;
}
