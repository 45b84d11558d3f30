; RUN: %opt %mcpu -passes=wavefold-permute -S %s | %check

; The low bits of the second element only seem to be zeros: a shift alone must not put them on top.
; CHECK-LABEL: @zeros_of_poison_element(
; CHECK: {{and i32|zext i16}}
define i32 @zeros_of_poison_element(<2 x i16> %x) {
  %shifted = shl <2 x i16> %x, <i16 12, i16 poison>
  %first = extractelement <2 x i16> %shifted, i32 0
  %nibble = lshr i16 %first, 12
  %wide = zext i16 %nibble to i32
  %raised = shl i32 %wide, 28
  %placed = lshr i32 %raised, 12
  ret i32 %placed
}
