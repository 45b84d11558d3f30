// RUN: %clang %gpu %plugin -O3 %s | %check
// GlobalISel in LLVM 23 cannot select the test of a bit in `branch`, with or without the plugin.
// RUN: %if !llvm23 %{ %clang %gpu %plugin -O1 -mllvm -global-isel %s | %check %}
// RUN: %clang %gpu %plugin -O0 -emit-llvm %s | FileCheck %s --check-prefix=IR%wave
// RUN: %if !llvm23 %{ %clang %gpu %plugin -O0 -mllvm -global-isel %s > %t %}
// RUN: %clang %gpu %plugin -O0 %s > %t
#include "bare.h"

// CHECK-LABEL: {{^}}low:
// CHECK: exec{{(_lo)?}}
// IR32-LABEL: @low(
// IR32: call i32 @llvm.amdgcn.ballot.i32(i1 true)
// IR64-LABEL: @low(
// IR64: [[M:%.*]] = call i64 @llvm.amdgcn.ballot.i64(i1 true)
// IR64-NEXT: trunc i64 [[M]] to i32
FUNCTION u32 low() { return __builtin_amdgcn_read_exec_lo(); }

// CHECK-LABEL: {{^}}high:
// W32-NOT: exec
// W32: v_mov_b32_e32 v0, 0
// W64: exec{{(_hi)?}}
// IR32-LABEL: @high(
// IR32-NOT: ballot
// IR32: {{ret|store}} i32 0
// IR64-LABEL: @high(
// IR64: [[M:%.*]] = call i64 @llvm.amdgcn.ballot.i64(i1 true)
// IR64-NEXT: [[H:%.*]] = lshr i64 [[M]], 32
// IR64-NEXT: trunc i64 [[H]] to i32
FUNCTION u32 high() { return __builtin_amdgcn_read_exec_hi(); }

// CHECK-LABEL: {{^}}whole:
// W32-NOT: exec_hi
// W32: v1, 0
// IR32-LABEL: @whole(
// IR32: [[M:%.*]] = call i32 @llvm.amdgcn.ballot.i32(i1 true)
// IR32-NEXT: zext i32 [[M]] to i64
FUNCTION u64 whole() { return __builtin_amdgcn_read_exec(); }

// CHECK-LABEL: {{^}}constant_compare:
// W32-NOT: exec_hi
// W32: v1, 0
// IR64-LABEL: @constant_compare(
// IR64: call i64 @llvm.amdgcn.ballot.i64(i1 true)
FUNCTION u64 constant_compare() { return __builtin_amdgcn_uicmp(1, 0, 33); }

// CHECK-LABEL: {{^}}float_compare:
// CHECK: v_cmp_lt_f32
// IR32-LABEL: @float_compare(
// IR32: [[C:%.*]] = fcmp {{(contract )?}}olt float
// IR32-NEXT: call i32 @llvm.amdgcn.ballot.i32(i1 [[C]])
FUNCTION u64 float_compare(float a, float b) { return __builtin_amdgcn_fcmpf(a, b, 4); }

// Each read stays under its own mask.
// CHECK-LABEL: {{^}}branch:
// CHECK: {{saveexec|v_cmpx}}
// CHECK: {{_mov_b.*, exec|v_cmp_eq_u32.*, 0, 0}}
KERNEL branch(u64 *out) {
  u64 before = __builtin_amdgcn_read_exec(), inside = 0;
  if (tx() & 1)
    inside = __builtin_amdgcn_read_exec();
  out[2 * tx()] = before;
  out[2 * tx() + 1] = inside;
}
