; RUN: %opt %mcpu -passes=wavefold-dot-product -S %s | %check

declare i32 @llvm.amdgcn.sdot4(i32, i32, i32, i1)
declare i32 @llvm.amdgcn.udot4(i32, i32, i32, i1)

; CHECK-LABEL: @scaled(
; SDWA: @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 0, i1 true)
; CHECK: @llvm.amdgcn.sdot4(i32 %b, i32 %b, i32 %first, i1 false)
; CHECK: @llvm.amdgcn.mul.i24
define i32 @scaled(i32 %a, i32 %b, i8 %scale) {
  %first = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 0, i1 false)
  %both = call i32 @llvm.amdgcn.sdot4(i32 %b, i32 %b, i32 %first, i1 false)
  %wide = sext i8 %scale to i32
  %product = mul i32 %both, %wide
  ret i32 %product
}

; CHECK-LABEL: @any_addend(
; CHECK: i32 %c, i1 false)
; CHECK: mul i32
define i32 @any_addend(i32 %a, i32 %b, i32 %c) {
  %dot = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %c, i1 false)
  %product = mul i32 %dot, 100
  ret i32 %product
}

; 8128507 + 4 * 255 * 255 is the greatest signed number of 24 bits.
; CHECK-LABEL: @at_the_limit(
; CHECK: @llvm.amdgcn.mul.i24{{.*}}%fits
; CHECK: mul i32 %beyond
define i32 @at_the_limit(i32 %a, i32 %b) {
  %fits = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 8128507, i1 false)
  %beyond = add i32 %fits, 1
  %first = mul i32 %fits, 100
  %second = mul i32 %beyond, 100
  %both = xor i32 %first, %second
  ret i32 %both
}

; CHECK-LABEL: @wide_scale(
; CHECK: mul i32
define i32 @wide_scale(i32 %a, i32 %b, i32 %c) {
  %dot = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 0, i1 false)
  %scale = and i32 %c, 16777215
  %product = mul i32 %dot, %scale
  ret i32 %product
}
