; Other GPUs, and IR whose wave size is not yet known, pass through.
; RUN: %opt -passes='default<O0>' -S %s | FileCheck %s
; RUN: %opt -passes='default<O0>' -mcpu=gfx803 -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: call i32 @llvm.amdgcn.ballot.i32(i1 %c)
; CHECK: call i64 @llvm.amdgcn.ballot.i64(i1 %c)
define i64 @both_widths(i1 %c, ptr %out) {
  %narrow = call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  store i32 %narrow, ptr %out
  %wide = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  ret i64 %wide
}
