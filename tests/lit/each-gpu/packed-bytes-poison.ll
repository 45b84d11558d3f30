; RUN: %opt %mcpu -passes=wavefold-packed-bytes -S %s | %check

declare <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8>, <4 x i8>)

; The last element may be poison, and the others must not become so.
; CHECK-LABEL: @element_may_be_poison(
; CHECK: freeze <4 x i8> %a
; CHECK: @llvm.ssub.sat.v2i16
define void @element_may_be_poison(<4 x i8> %a, <4 x i8> noundef %b, ptr %out) {
  %first = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %a, <4 x i8> %b)
  %second = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %first, <4 x i8> %b)
  %third = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %second, <4 x i8> %b)
  store <4 x i8> %third, ptr %out
  ret void
}

; Only nuw says that the top bits of %small are 0, and it is poison where nobody picks it.
; CHECK-LABEL: @flag_in_other_arm(
; CHECK-NOT: v2i16
; CHECK: select <4 x i1>
define i32 @flag_in_other_arm(i32 noundef %a, i32 noundef %b, i32 noundef %c) {
  %small = sub nuw i32 1000000, %b
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %small to <4 x i8>
  %z = bitcast i32 %c to <4 x i8>
  %negative = icmp slt <4 x i8> %z, zeroinitializer
  %picked = select <4 x i1> %negative, <4 x i8> %x, <4 x i8> %y
  %word = bitcast <4 x i8> %picked to i32
  ret i32 %word
}

; CHECK-LABEL: @flags_are_dropped(
; CHECK-NOT: {{nsw|nuw}}
; CHECK: add <2 x i16>
; CHECK-NOT: {{nsw|nuw}}
; CHECK: ret
define i32 @flags_are_dropped(i32 %a, i32 %b) {
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %b to <4 x i8>
  %sum = add nsw <4 x i8> %x, %y
  %word = bitcast <4 x i8> %sum to i32
  ret i32 %word
}

; The freeze comes right after the phi, where the new code goes too.
; CHECK-LABEL: @frozen_round_a_loop(
; CHECK: phi i32
; CHECK-NOT: phi <4 x i8>
; CHECK: ret
define void @frozen_round_a_loop(<4 x i8> %a, <4 x i8> noundef %b, i1 %again, ptr %out) {
entry:
  br label %loop
loop:
  %carried = phi <4 x i8> [ %a, %entry ], [ %third, %loop ]
  %frozen = freeze <4 x i8> %carried
  %first = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %frozen, <4 x i8> %b)
  %second = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %first, <4 x i8> %carried)
  %third = call <4 x i8> @llvm.ssub.sat.v4i8(<4 x i8> %second, <4 x i8> %b)
  br i1 %again, label %loop, label %done
done:
  store <4 x i8> %third, ptr %out
  ret void
}

; As the vectoriser of LLVM 24 leaves four comparisons.
; CHECK-LABEL: @masks_put_together(
; CHECK-NOT: i1
; CHECK: ret i32
define i32 @masks_put_together(i32 %word) {
  %bytes = bitcast i32 %word to <4 x i8>
  %byte0 = extractelement <4 x i8> %bytes, i64 0
  %set0 = icmp ne i8 %byte0, 0
  %upto0 = insertelement <4 x i1> poison, i1 %set0, i64 0
  %byte1 = extractelement <4 x i8> %bytes, i64 1
  %set1 = icmp ne i8 %byte1, 0
  %upto1 = insertelement <4 x i1> %upto0, i1 %set1, i64 1
  %byte2 = extractelement <4 x i8> %bytes, i64 2
  %set2 = icmp ne i8 %byte2, 0
  %upto2 = insertelement <4 x i1> %upto1, i1 %set2, i64 2
  %byte3 = extractelement <4 x i8> %bytes, i64 3
  %set3 = icmp ne i8 %byte3, 0
  %upto3 = insertelement <4 x i1> %upto2, i1 %set3, i64 3
  %masks = sext <4 x i1> %upto3 to <4 x i8>
  %result = bitcast <4 x i8> %masks to i32
  ret i32 %result
}
