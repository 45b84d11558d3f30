// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-disable=never-dearer %s | %check
// With denormals flushed, a table that holds one would not be the hardware's.
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fgpu-flush-denormals-to-zero -Rpass=wavefold %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FLUSH
// FLUSH: remark: small-code: decoding 8 code(s) of 4 bits
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold -Rpass-missed=wavefold %s 2>&1 \
// RUN:   -fplugin-arg-wavefold-disable=never-dearer | FileCheck %s --check-prefix=SAYS
// SAYS-DAG: remark: small-code: decoding 4 code(s) of 3 bits by permutes
// SAYS-DAG: remark: small-code: no decoder gives this table of 256 values
// RUN: %if gfx950 && from22 %{ %clang %gpu -I%root -I%root/headers %plugin -O3 %s | FileCheck %s --check-prefix=FP4 %}
#include "tests/execution/formats/Spellings.h"
#define EACH(count) _Pragma("unroll") for (int k = 0; k < count; ++k)

// CHECK-LABEL: {{^}}nibbles_to_halves:
// CHECK-NOT: v_cvt
// CHECK-COUNT-4: v_pk_add_f16
// CHECK-NOT: v_cvt
// CHECK: s_endpgm
KERNEL(nibbles_to_halves) {
  u32 w = WORD(0);
  EACH(4) OUT(k) = packed(f16(int(w >> 8 * k & 15) - 8), f16(int(w >> (8 * k + 4) & 15) - 8));
}

// CHECK-LABEL: {{^}}zero_point_at_run_time:
// CHECK: v_cvt_f16
// CHECK-NOT: v_cvt
// CHECK: s_endpgm
KERNEL(zero_point_at_run_time) {
  u32 w = WORD(0);
  int zero = WORD(1) & 15;
  EACH(4)
  OUT(k) = packed(f16(int(w >> 4 * k & 15) - zero), f16(int(w >> (4 * k + 16) & 15) - zero));
}

// The halves would be rounded.
// CHECK-LABEL: {{^}}large_zero_point:
// CHECK-NOT: v_pk_add_f16
// CHECK: s_endpgm
KERNEL(large_zero_point) {
  u32 w = WORD(0);
  int zero = WORD(1) & 4095;
  EACH(4)
  OUT(k) = packed(f16(int(w >> 4 * k & 15) - zero), f16(int(w >> (4 * k + 16) & 15) - zero));
}

// CHECK-LABEL: {{^}}table_in_memory:
// CHECK: global_load
// CHECK-NOT: global_load
// CHECK: global_store
// FP4-LABEL: {{^}}table_in_memory:
// FP4-COUNT-4: v_cvt_scalef32_pk_f32_fp4
// FP4-NOT: _fp4
KERNEL(table_in_memory) {
  u32 w = WORD(0);
  EACH(8) OUT(k) = bitsOf(e2m1ByTable<0>(w >> 4 * k & 15));
}

KERNEL(table_without_negative_zero) {
  u32 w = WORD(0);
  EACH(8) OUT(k) = bitsOf(e2m1ByTable<1>(w >> 4 * k & 15));
}

// CHECK-LABEL: {{^}}rare_codes:
// CHECK: wavefold fallback
// CHECK-NOT: wavefold fallback
// CHECK: .Lfunc_end
KERNEL(rare_codes) {
  u32 w = WORD(0);
  EACH(4) OUT(k) = bitsOf(e4m3ByBranches<0>(w >> 8 * k & 255));
}

// One number in the table is not that of any format.
// CHECK-LABEL: {{^}}one_entry_differs:
// CHECK-NOT: wavefold fallback
// CHECK: .Lfunc_end
KERNEL(one_entry_differs) {
  u32 w = WORD(0);
  EACH(4) OUT(k) = bitsOf(e4m3Fnuz<1>(w >> 8 * k & 255) * as<float>(WORD(1)));
}

// FLUSH: {{^}}computes_denormals:
// FLUSH-COUNT-4: v_ldexp_f32
KERNEL(computes_denormals) {
  u32 w = WORD(0);
  EACH(4) {
    u32 code = w >> 8 * k & 7;
    float tiny = __builtin_ldexpf(code + 1, -140);
    OUT(k) = bitsOf(code & 1 ? -tiny * 4 : __builtin_ldexpf(tiny, code));
  }
}

// FLUSH: {{^}}computes_bfloat_denormals:
// FLUSH: v_{{(dual_|pk_)?(mul|fma|ldexp)_(f32|bf16|mix)}}
KERNEL(computes_bfloat_denormals) {
  u32 w = WORD(0);
  EACH(4) {
    u32 code = w >> 8 * k & 3;
    OUT(k) = bitsOf(bf16(as<bf16>(u16(code << 6)) * bf16(0x1p126f)));
  }
}

KERNEL(no_format) {
  u32 w = WORD(0);
  EACH(4) {
    u32 code = w >> 8 * k & 255;
    float value = __builtin_ldexpf((code * code % 251 ^ code >> 3) + 1, code % 7);
    OUT(k) = bitsOf(value * as<float>(WORD(1)));
  }
}
