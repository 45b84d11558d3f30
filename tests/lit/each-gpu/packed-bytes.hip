// The instructions that packed-bytes chooses, where it must leave code alone, and what it says.
// RUN: %clang %gpu %plugin -O3 -Rpass=wavefold -Rpass-missed=wavefold %s 2> %t | %check
// RUN: FileCheck %s --check-prefix=REMARK < %t
// RUN: %clang %gpu %plugin -O3 -fplugin-arg-wavefold-disable=packed-bytes %s \
// RUN:   | FileCheck %s --check-prefix=OFF
// OFF-NOT: v_lerp_u8
#include "bare.h"

using u8 = unsigned char;
using s8x4 = signed char __attribute__((ext_vector_type(4)));
#define AS(Type, x) __builtin_bit_cast(Type, x)

INLINE u32 subtract_saturating(u32 a, u32 b) {
  return AS(u32, __builtin_elementwise_sub_sat(AS(s8x4, a), AS(s8x4, b)));
}
template <class Operation> INLINE u32 each_byte(u32 a, u32 b, Operation operation) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= u32(u8(operation(u8(a >> 8 * i), u8(b >> 8 * i)))) << 8 * i;
  return result;
}

// CHECK-LABEL: {{^}}cannot_saturate:
// CHECK: v_and_b32
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_add_{{.*}} 0x60606060
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_xor_b32{{.*}} 0x80808080
// CHECK-NEXT: s_setpc
// REMARK-DAG: packed-bytes: computed on packed bytes in 3 vector
FUNCTION u32 cannot_saturate(u32 a) { return subtract_saturating(a & 0x3f3f3f3f, 0x20202020); }

// CHECK-LABEL: {{^}}can_saturate:
// CHECK-COUNT-2: v_pk_sub_i16 {{.*}} clamp
// CHECK: v_perm_b32
// CHECK-NEXT: s_setpc
FUNCTION u32 can_saturate(u32 a, u32 b) { return subtract_saturating(a, b); }

// CHECK-LABEL: {{^}}average:
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_lerp_u8
// CHECK-NEXT: s_setpc
FUNCTION u32 average(u32 a, u32 b) {
  return each_byte(a, b, [](int x, int y) { return (x + y + 1) >> 1; });
}

// CHECK-LABEL: {{^}}uniform_average:
// CHECK-NOT: v_lerp_u8
// CHECK: s_endpgm
// REMARK-DAG: packed-bytes: computed on packed bytes in {{[0-9]+}} scalar
KERNEL uniform_average(u32 *out, u32 a, u32 b) {
  *out = each_byte(a, b, [](int x, int y) { return (x + y) / 2; });
}

// CHECK-LABEL: {{^}}carries_on_purpose:
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_add_
// CHECK-NEXT: s_setpc
FUNCTION u32 carries_on_purpose(u32 a, u32 b) { return a + b; }

// Each byte is needed by itself as well, so nothing would be saved.
// CHECK-LABEL: {{^}}bytes_have_other_users:
// CHECK-NOT: v_lerp_u8
// CHECK: s_setpc
// REMARK-DAG: packed-bytes: code on whole words would be no shorter
FUNCTION u32 bytes_have_other_users(u32 a, u32 b, volatile int *each) {
  return each_byte(a, b, [=](int x, int y) {
    int distance = x > y ? x - y : y - x;
    *each = distance;
    return distance;
  });
}

// CHECK-LABEL: {{^}}fifth_bits:
// CHECK: v_mul_u32_u24{{.*}} 0x204081
FUNCTION u32 fifth_bits(u32 a) {
  return (a << 4 & 0x10) | (a << 11 & 0x1000) | (a << 18 & 0x100000) | (a << 25 & 0x10000000);
}

static __device__ const u8 levels[16] = {3,   9,   14,  22,  37,  51,  70,  99,
                                         130, 151, 177, 190, 204, 229, 240, 251};
// CHECK-LABEL: {{^}}constant_table:
// CHECK-NOT: _load_
// CHECK-COUNT-3: v_perm_b32
// CHECK-NEXT: s_setpc
FUNCTION u32 constant_table(u32 a) {
  return each_byte(a, 0, [](int x, int) { return levels[x & 15]; });
}

// The host may write to this one.
__attribute__((constant)) u8 settable[16] = {1, 2, 3};
// CHECK-LABEL: {{^}}settable_table:
// CHECK-COUNT-4: global_load
FUNCTION u32 settable_table(u32 a) {
  return each_byte(a, 0, [](int x, int) { return settable[x & 15]; });
}

// CHECK-LABEL: {{^}}round_a_loop:
// CHECK: Inner Loop Header
// CHECK-NOT: {{v_lshrrev|v_or_b32}}
// CHECK-COUNT-2: v_pk_sub_i16
// CHECK-NOT: {{v_lshrrev|v_or_b32}}
// CHECK: s_cbranch
KERNEL round_a_loop(s8x4 *out, const s8x4 *in, u32 count) {
  s8x4 rest = out[tx()];
#pragma nounroll
  for (u32 i = 0; i < count; ++i)
    rest = __builtin_elementwise_sub_sat(rest, in[tx() + 64 * i]);
  out[tx()] = rest;
}
