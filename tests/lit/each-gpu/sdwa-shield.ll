; RUN: %llc %mcpu -O3 %s -o - | %check

; On GFX9 the shift itself supplies the zeros, so it must stay.
; CHECK-LABEL: {{^}}zero_extended:
; GFX9: v_ashrrev_i16_e32
; GFX9-NEXT: v_add_u32_e32
define i32 @zero_extended(i16 %a, i32 %b) {
  %shifted = ashr i16 %a, 8
  %wide = zext i16 %shifted to i32
  %sum = add i32 %wide, %b
  ret i32 %sum
}

; From version 23 LLVM folds no such shift.
; RUN: %if gfx9 && before23 %{ %llc %mcpu -O3 %s -o - | FileCheck %s --check-prefix=NARROW %}
; NARROW-LABEL: {{^}}stays_narrow:
; NARROW-NOT: v_ashrrev
; NARROW: v_add_u16_sdwa {{.*}}sext
define i16 @stays_narrow(i16 %a, i16 %b) {
  %shifted = ashr i16 %a, 8
  %sum = add i16 %shifted, %b
  ret i16 %sum
}
