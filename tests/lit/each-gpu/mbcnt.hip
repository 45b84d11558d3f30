// RUN: %clang %gpu %plugin -O3 %s | %check
// RUN: %clang %gpu %plugin -O1 -emit-llvm %s | FileCheck %s --check-prefix=IR '-D#W=%wave'
// RUN: %clang %gpu %plugin -O0 %s | %check
#include "bare.h"

#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define SHAPED(NAME, ...) extern "C" [[wavefold::block(__VA_ARGS__)]] __global__ void NAME(u32 *out)

// CHECK-LABEL: {{^}}one_wave:
// CHECK-NOT: v_mbcnt
// IR-LABEL: @one_wave(
// IR: [[X:%.*]] = call range(i32 0, 32) i32 @llvm.amdgcn.workitem.id.x()
// IR: store i32 [[X]]
SHAPED(one_wave, 32) { *out = LANE; }

// CHECK-LABEL: {{^}}odd_row:
// CHECK-NOT: v_mbcnt
// IR-LABEL: @odd_row(
// IR: [[X:%.*]] = call range(i32 0, 100) i32 @llvm.amdgcn.workitem.id.x()
// IR: and i32 [[X]], [[#W-1]]
SHAPED(odd_row, 100) { *out = LANE; }

// CHECK-LABEL: {{^}}whole_rows:
// CHECK-NOT: v_mbcnt
SHAPED(whole_rows, 192, 2, 2) { *out = LANE; }

// CHECK-LABEL: {{^}}half_wave_rows:
// W32-NOT: v_mbcnt
// W64: v_mbcnt
SHAPED(half_wave_rows, 32, 4) { *out = LANE; }

// CHECK-LABEL: {{^}}low_alone:
// W32-NOT: v_mbcnt
// W64: v_mbcnt_lo
SHAPED(low_alone, 64) { *out = __builtin_amdgcn_mbcnt_lo(~0u, 0); }

// CHECK-LABEL: {{^}}uneven_rows:
// CHECK: v_mbcnt_lo
SHAPED(uneven_rows, 65, 2) { *out = LANE; }

// CHECK-LABEL: {{^}}other_mask:
// CHECK: v_mbcnt_lo
SHAPED(other_mask, 64) { *out = __builtin_amdgcn_mbcnt_lo(*out, 0); }

// CHECK-LABEL: {{^}}bounds_only:
// CHECK: v_mbcnt_lo
KERNEL __launch_bounds__(64) bounds_only(u32 *out) { *out = LANE; }

// CHECK-LABEL: {{^}}run_time_row:
// CHECK-NOT: v_mbcnt
extern "C" [[wavefold::block_1d]] __global__ void run_time_row(u32 *out) { *out = LANE; }

// CHECK-LABEL: {{^}}run_time_rows:
// CHECK-NOT: v_mbcnt
extern "C" [[wavefold::block_whole_waves]] __global__ void run_time_rows(u32 *out) { *out = LANE; }

// CHECK-LABEL: {{^}}turned_off:
// CHECK: v_mbcnt_lo
extern "C" [[wavefold::block(64), wavefold::off]] __global__ void turned_off(u32 *out) {
  *out = LANE;
}

template <int X> [[wavefold::block(X, 256 / X)]] __global__ void templated(u32 *out) {
  *out = LANE;
}
// CHECK-LABEL: {{^}}_Z9templatedILi128EEvPj:
// CHECK-NOT: v_mbcnt
template __global__ void templated<128>(u32 *);
// CHECK-LABEL: {{^}}_Z9templatedILi16EEvPj:
// CHECK: v_mbcnt_lo
template __global__ void templated<16>(u32 *);

extern "C" __device__ u32 whole_wave(u32) __asm__("llvm.amdgcn.strict.wwm.i32");

// CHECK-LABEL: {{^}}in_whole_wave_mode:
// CHECK: v_mbcnt_lo
extern "C" [[wavefold::block(100)]] __global__ void in_whole_wave_mode(u32 *out) {
  out[tx()] = whole_wave(lane());
}
