; Older IR and bitcode, through opt and straight into both instruction selectors.
; RUN: %opt %mcpu -passes=wavefold-exec-mask -S %s | %check
; RUN: %opt %mcpu -O3 %s | %stock-llc %mcpu -verify-machineinstrs -o %t
; RUN: %stock-opt %mcpu -O3 %s | %llc %mcpu -o %t
; RUN: %llc %mcpu -O0 %s -o %t
; RUN: %llc %mcpu -O0 -global-isel %s -o %t
; RUN: %llc %mcpu -O3 -global-isel %s -o %t
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @narrow_ballot(
; W32: ballot.i32(i1 %c)
; W64: [[M:%.*]] = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
; W64-NEXT: trunc i64 [[M]] to i32
define i32 @narrow_ballot(i32 %x) {
  %c = icmp ult i32 %x, 7
  %b = call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  ret i32 %b
}

; CHECK-LABEL: @narrow_icmp(
; W32: ballot.i32(i1 true)
; W64: [[M:%.*]] = call i64 @llvm.amdgcn.ballot.i64(i1 true)
; W64-NEXT: trunc i64 [[M]] to i32
define i32 @narrow_icmp() {
  %m = call i32 @llvm.amdgcn.icmp.i32.i32(i32 3, i32 3, i32 32)
  ret i32 %m
}

; CHECK-LABEL: @registers(
; CHECK-NOT: read_register
; W32: add i32 {{%.*}}, 0
; W64: lshr i64 {{%.*}}, 32
; CHECK-NOT: read_register
; CHECK: ret i64
define i64 @registers() {
  %all = call i64 @llvm.read_register.i64(metadata !0) convergent
  %lo = call i32 @llvm.read_register.i32(metadata !1) convergent
  %hi = call i32 @llvm.read_register.i32(metadata !2) convergent
  %sum = add i32 %lo, %hi
  %wide = zext i32 %sum to i64
  %r = xor i64 %all, %wide
  ret i64 %r
}

!0 = !{!"exec"}
!1 = !{!"exec_lo"}
!2 = !{!"exec_hi"}
