; RUN: %llc %mcpu %s -o - | %check
; RUN: %stock-llc %mcpu %s -o - | FileCheck %s --check-prefix=STOCK
target triple = "amdgcn-amd-amdhsa"

; STOCK-LABEL: {{^}}subtrahend:
; STOCK: v_subrev{{.*}}_dpp
; CHECK-LABEL: {{^}}subtrahend:
; CHECK: v_mov_b32_dpp
define i32 @subtrahend(i32 %x, i32 %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %r = sub i32 %y, %moved
  ret i32 %r
}

; CHECK-LABEL: {{^}}minuend:
; CHECK: v_sub_{{.*}}_dpp
define i32 @minuend(i32 %x, i32 %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %r = sub i32 %moved, %y
  ret i32 %r
}

; CHECK-LABEL: {{^}}shift_count:
; CHECK: v_mov_b32_dpp
define i32 @shift_count(i32 %x, i32 %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %r = shl i32 %y, %moved
  ret i32 %r
}

; Commuted, the second sum would look like the first.
; CHECK-LABEL: {{^}}mirror_images:
; CHECK-COUNT-2: row_shl:1
define i32 @mirror_images(i32 %x, i32 %y) {
  %mx = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %my = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %y, i32 257, i32 15, i32 15, i1 true)
  %a = call i32 @llvm.uadd.sat.i32(i32 %mx, i32 %y)
  %b = call i32 @llvm.uadd.sat.i32(i32 %my, i32 %x)
  %r = mul i32 %a, %b
  ret i32 %r
}

; Commuted, the constant would fit, and the move would apply to %y.
; CHECK-LABEL: {{^}}constant_source:
; CHECK: v_mov_b32_dpp
define i32 @constant_source(i32 %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 5, i32 257, i32 15, i32 15, i1 true)
  %r = call i32 @llvm.uadd.sat.i32(i32 %moved, i32 %y)
  ret i32 %r
}

; CHECK-LABEL: {{^}}mirrored_modifiers:
; CHECK: v_mov_b32_dpp
define float @mirrored_modifiers(i32 %bits) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %bits, i32 257, i32 15, i32 15, i1 true)
  %x = bitcast i32 %bits to float
  %m = bitcast i32 %moved to float
  %abs.x = call float @llvm.fabs.f32(float %x)
  %abs.m = call float @llvm.fabs.f32(float %m)
  %a = fadd float %abs.m, %x
  %b = fadd float %m, %abs.x
  %r = fmul float %a, %b
  ret float %r
}

; CHECK-LABEL: {{^}}no_mirror_image:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: s_setpc
define i32 @no_mirror_image(i32 %x, i32 %y) {
  %mx = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %my = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %y, i32 257, i32 15, i32 15, i1 true)
  %a = and i32 %mx, %y
  %b = and i32 %my, %y
  %r = mul i32 %a, %b
  ret i32 %r
}
