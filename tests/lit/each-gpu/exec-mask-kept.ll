; RUN: %opt %mcpu -passes=wavefold-exec-mask -S %s | %check
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @other_register(
; CHECK-NEXT: read_register
define i32 @other_register() {
  %m0 = call i32 @llvm.read_register.i32(metadata !{!"m0"})
  ret i32 %m0
}

; A ballot could move above the write.
; CHECK-LABEL: @writes_exec(
; CHECK: write_register
; CHECK-NEXT: read_register
define i32 @writes_exec(i32 inreg %mask) {
  call void @llvm.write_register.i32(metadata !{!"exec_lo"}, i32 %mask)
  %now = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"}) convergent
  ret i32 %now
}
