; LLVM selects whole reversals well, and no rule may get in its way.
; RUN: %opt %mcpu -O3 %s | %llc %mcpu -stop-after=finalize-isel | %check --implicit-check-not=V_BFREV --implicit-check-not=S_BREV

; CHECK-LABEL: name: uniform32
; CHECK: S_BREV_B32
define amdgpu_kernel void @uniform32(ptr addrspace(1) %out, i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: name: uniform64
; CHECK: S_BREV_B64
define amdgpu_kernel void @uniform64(ptr addrspace(1) %out, i64 %x) {
  %r = call i64 @llvm.bitreverse.i64(i64 %x)
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: name: divergent32
; CHECK: V_BFREV_B32
define i32 @divergent32(i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: name: divergent64
; CHECK-COUNT-2: V_BFREV_B32
define i64 @divergent64(i64 %x) {
  %r = call i64 @llvm.bitreverse.i64(i64 %x)
  ret i64 %r
}
