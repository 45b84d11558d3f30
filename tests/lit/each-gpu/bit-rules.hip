// The instructions that each rule chooses, and what it says.
// RUN: %clang %gpu %plugin -fplugin-arg-wavefold-disable=never-dearer -O3 -Rpass=wavefold -Rpass-missed=wavefold %s 2> %t | %check
// RUN: FileCheck %s --check-prefix=REMARK < %t
#include "bare.h"

using u8 = unsigned char;
using u16 = unsigned short;
template <class T> INLINE u32 reverse_each(u32 x) {
  using Vector = T __attribute__((ext_vector_type(4 / sizeof(T))));
  return __builtin_bit_cast(u32, __builtin_elementwise_bitreverse(__builtin_bit_cast(Vector, x)));
}
INLINE int clamp16(int x) { return x < -32768 ? -32768 : x > 32767 ? 32767 : x; }

// CHECK-LABEL: {{^}}pack:
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_perm_b32
// CHECK-NEXT: s_setpc
// REMARK-DAG: bit-rules.hip:[[#@LINE+1]]:{{.*}} permute: moved these bits in 1 vector
FUNCTION u32 pack(u32 a, u32 b) { return (a & 0xffff) | b << 16; }

// CHECK-LABEL: {{^}}pack_uniform:
// CHECK: s_pack_hh_b32_b16
KERNEL pack_uniform(u32 *out, u32 a, u32 b) { *out = a >> 16 | (b & 0xffff0000); }

// With SDWA the subtraction can do the shift, and a permute would only add to it.
// CHECK-LABEL: {{^}}written_in_place:
// SDWA: v_sub_{{(nc_)?}}u32_sdwa {{.*}} dst_sel:BYTE_2
// NOSDWA: v_perm_b32
// CHECK-NEXT: s_setpc
FUNCTION u32 written_in_place(u32 a, u32 b) { return (a - b) << 16 & 0xff0000; }

// CHECK-LABEL: {{^}}halves:
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_bfrev_b32
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_{{alignbit|perm}}_b32
// CHECK-NEXT: s_setpc
// REMARK-DAG: bit-reverse: reversed these bits in 2 vector
FUNCTION u32 halves(u32 a) { return reverse_each<u16>(a); }

// CHECK-LABEL: {{^}}halves_uniform:
// CHECK: s_brev_b32
// CHECK-NOT: brev
// CHECK: s_pack_{{[lh]}}l_b32_b16
KERNEL halves_uniform(u32 *out, u32 a) { *out = reverse_each<u16>(a); }

// CHECK-LABEL: {{^}}bytes_uniform:
// CHECK: s_brev_b32
// CHECK-NOT: {{brev|v_perm|v_align}}
// CHECK: s_pack_{{[lh]}}l_b32_b16
KERNEL bytes_uniform(u32 *out, u32 a) { *out = reverse_each<u8>(a); }

// CHECK-LABEL: {{^}}saturate:
// CHECK-NOT: {{[[:space:]]v_}}
// CHECK: v_cvt_pk_i16_i32 v0, v0, v1
// REMARK-DAG: saturate-pack: clamped and packed
FUNCTION u32 saturate(int a, int b) { return u16(clamp16(a)) | u32(clamp16(b)) << 16; }

// CHECK-LABEL: {{^}}saturate_shared:
// CHECK-NOT: v_cvt_pk
// REMARK-DAG: saturate-pack: a clamped value has other users
FUNCTION u32 saturate_shared(int a, int b, int *kept) {
  *kept = clamp16(a);
  return u16(clamp16(a)) | u32(clamp16(b)) << 16;
}

// CHECK-LABEL: {{^}}look_up:
// CHECK-NOT: {{buffer_|scratch_|ds_}}
// CHECK: v_perm_b32 v0, v1, v0, v
// CHECK-NOT: {{buffer_|scratch_|ds_}}
// REMARK-DAG: byte-lookup: looked up 2 bytes
FUNCTION u32 look_up(u32 a, u32 b, u32 c) {
  union {
    u32 words[2];
    u8 bytes[8];
  } table = {{a, b}};
  return table.bytes[c & 7] | table.bytes[c >> 8 & 7] << 8;
}

// CHECK-LABEL: {{^}}volatile_table:
// CHECK-NOT: v_perm
// CHECK: {{buffer|scratch}}_store
// REMARK-DAG: byte-table: the table is used other than by plain loads and stores
FUNCTION u32 volatile_table(u32 a, u32 b, u32 c) {
  u32 words[2];
  words[0] = a;
  *(volatile u32 *)&words[1] = b;
  return ((u8 *)words)[c & 7];
}

// CHECK-LABEL: {{^}}loop:
// CHECK-NOT: branch
// CHECK: v_bfrev_b32
// CHECK-NOT: branch
// REMARK-DAG: reverse-loop: replaced the loop
FUNCTION u32 loop(u32 a, u32 n) {
  u32 r = 0;
  for (u32 i = 0; i < (n & 31); ++i, a >>= 1)
    r = r << 1 | (a & 1);
  return r;
}

// CHECK-LABEL: {{^}}loop_until_match:
// CHECK-NOT: v_bfrev
// CHECK: branch
// REMARK-DAG: reverse-loop: the number of turns is not known
FUNCTION u32 loop_until_match(u32 a, u32 end) {
  u32 r = 0;
  for (; a != end; a >>= 1)
    r = r << 1 | (a & 1);
  return r;
}
