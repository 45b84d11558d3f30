// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass-missed=wavefold %s 2> %t | %check
// RUN: FileCheck %s --check-prefix=MISSED < %t
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -mllvm -global-isel %s | not grep _dpp
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -mllvm -global-isel=0 %s | %check
#include "tests/support/MiniHip.h"
#define FUNCTION extern "C" __attribute__((device, used))

// CHECK-LABEL: {{^}}folded:
// CHECK-NOT: {{v_mbcnt|ds_}}
// CHECK: v_add_f32_dpp v0, v0, v0 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
// CHECK-NEXT: s_setpc
FUNCTION float folded(float x) { return x + __shfl_xor(x, 1); }

// CHECK-LABEL: {{^}}guarded_step:
// CHECK-NOT: v_
// CHECK: v_add{{.*}}_dpp v0, v0, v0 row_shr:2
// CHECK-NEXT: s_setpc
FUNCTION u32 guarded_step(u32 x) {
  u32 other = __shfl_up(x, 2, 16);
  return __lane_id() % 16 >= 2 ? x + other : x;
}

// CHECK-LABEL: {{^}}wide_guarded_step:
// CHECK-NOT: {{ds_|v_cndmask}}
// CHECK: s_setpc
FUNCTION u64 wide_guarded_step(u64 x) {
  u64 other = __shfl_up(x, 2, 16);
  return __lane_id() % 16 >= 2 ? x + other : x;
}

// -0.0 + 0.0 is not -0.0, so the select stays.
// CHECK-LABEL: {{^}}float_guarded_step:
// CHECK: row_shr:2
// CHECK: v_cndmask
FUNCTION float float_guarded_step(float x) {
  float other = __shfl_up(x, 2, 16);
  return __lane_id() % 16 >= 2 ? x + other : x;
}

// CHECK-LABEL: {{^}}read_by_lane_zero:
// CHECK-NOT: {{ds_|v_cndmask}}
// CHECK-COUNT-4: v_{{(add|mov).*}}_dpp
// CHECK-NOT: {{ds_|v_cndmask|_dpp}}
// CHECK: s_setpc
FUNCTION void read_by_lane_zero(u32 *out, u32 x) {
  for (int d = 8; d > 0; d /= 2)
    x += __shfl_down(x, d);
  if (__lane_id() == 0)
    *out = x;
}

// CHECK-LABEL: {{^}}run_time_source:
// CHECK-NOT: v_and
// CHECK: ds_bpermute
// MISSED: stays in LDS: the source lane is not known
FUNCTION u32 run_time_source(u32 x, int from) { return fromLane(x, from & (warpSize - 1)); }

// As HIP 7 writes __shfl.
// CHECK-LABEL: {{^}}run_time_source_in_group:
// CHECK-NOT: {{v_and|v_mbcnt}}
// CHECK: ds_bpermute
// MISSED: stays in LDS: the source lane is not known
FUNCTION u32 run_time_source_in_group(u32 x, int from) {
  return fromLane(x, (from & (warpSize - 1)) + (__lane_id() & ~(warpSize - 1)));
}

// CHECK-LABEL: {{^}}scattered:
// CHECK: ds_bpermute
// MISSED: stays in LDS: this GPU has no exact sequence of up to 4
FUNCTION u32 scattered(u32 x) { return fromLane(x, __lane_id() * __lane_id() * 7 / 3); }

// CHECK-LABEL: {{^}}by_thread_id:
// CHECK-NOT: ds_
// CHECK: quad_perm:[2,3,0,1]
KERNEL(by_thread_id, WAVEFOLD_BLOCK(16, 16)) {
  u32 flat = threadIdx.y * 16 + threadIdx.x;
  out[flat] = fromLane(in[flat], flat ^ 2);
}

// CHECK-LABEL: {{^}}by_thread_id_in_odd_rows:
// CHECK: ds_bpermute
KERNEL(by_thread_id_in_odd_rows, WAVEFOLD_BLOCK(65, 2)) {
  out[threadIdx.x] = fromLane(in[threadIdx.x], threadIdx.x ^ 2);
}

// What stock LLVM folds is not hidden from it, and nothing stays hidden.
// CHECK-LABEL: {{^}}constant_word:
// LLVM22-NOT: {{_dpp|ds_}}
// CHECK-LABEL: {{^}}hidden_word:
// CHECK-NOT: ASMSTART
// CHECK: ds_bpermute
KERNEL(constant_word) { out[threadIdx.x] = __shfl_xor(7, 1); }
KERNEL(hidden_word) { out[threadIdx.x] = __shfl(__lane_id(), in[threadIdx.x]); }

// CHECK-LABEL: {{^}}after_assembly:
// CHECK: v_exp_f32
// GFX11: s_waitcnt_depctr
// CHECK: quad_perm
KERNEL(after_assembly) {
  float power;
  asm("v_exp_f32 %0, %1" : "=v"(power) : "v"(in[threadIdx.x]));
  out[threadIdx.x] = __shfl_xor(power, 1);
}

// CHECK-LABEL: {{^}}turned_off:
// CHECK: ds_bpermute
KERNEL(turned_off, WAVEFOLD_OFF) { out[threadIdx.x] = __shfl_xor(in[threadIdx.x], 1); }
