// The executor gives all arithmetic one NaN, so where a NaN needs care is checked in the assembly.
// UNSUPPORTED: gfx950, gfx1250
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-disable=never-dearer %s | %check
#include "tests/execution/formats/Spellings.h"
#define CASE(name, ...)                                                                            \
  KERNEL(name) {                                                                                   \
    [[maybe_unused]] u32 w = WORD(0), v = WORD(1);                                                 \
    [[maybe_unused]] float a = halfOf(w, 0), b = halfOf(w, 1), any = as<float>(v);                 \
    OUT(0) = bitsOf(__VA_ARGS__);                                                                  \
  }

// CHECK-LABEL: {{^}}from_bfloats:
// CHECK-NOT: v_cmp
// CHECK: s_endpgm
CASE(from_bfloats, roundByCast(a *b + 0.3f))

// CHECK-LABEL: {{^}}from_integer:
// CHECK-NOT: v_cmp
// CHECK: s_endpgm
CASE(from_integer, roundByCast(float(int(v)) * a))

// CHECK-LABEL: {{^}}by_branches:
// CHECK-NOT: v_cmp
// CHECK: s_endpgm
CASE(by_branches, roundByBranches<0>(a *b))

// Each of these may have a NaN with low bits, or a signalling one, or gives all NaNs one value.
// CHECK-LABEL: {{^}}from_any_float:
// CHECK: v_cmp_{{[uo]}}_f32
// CHECK: s_endpgm
CASE(from_any_float, roundByCast(a *any))

// CHECK-LABEL: {{^}}from_half:
// CHECK: v_cmp_{{[uo]}}_f{{16|32}}
// CHECK: s_endpgm
CASE(from_half, roundByCast(a + float(as<f16>(u16(v)))))

// CHECK-LABEL: {{^}}only_chosen:
// CHECK: v_cmp_{{[uo]}}_f32
// CHECK: s_endpgm
CASE(only_chosen, roundByCast(__builtin_fmaxf(a, b * 0.3f)))

// CHECK-LABEL: {{^}}to_one_nan:
// CHECK: v_cmp_{{[uo]}}_f32
// CHECK: s_endpgm
CASE(to_one_nan, roundToOneNaN<0>(a *b))

// CHECK-LABEL: {{^}}eight_floats:
// CHECK-COUNT-4: v_cmp_{{[uo]}}_f32
// CHECK-NOT: v_cmp
// CHECK: s_cbranch
// CHECK: wavefold fallback
KERNEL(eight_floats) {
  _Pragma("unroll") for (int k = 0; k < 8; k += 2) OUT(k) =
      packed(roundByCast(as<float>(WORD(k))), roundByCast(as<float>(WORD(k + 1))));
}

// It rounds ties down.
// CHECK-LABEL: {{^}}other_rounding:
// CHECK: 0x7ffe
CASE(other_rounding, roundByBranches<2>(a *b))
