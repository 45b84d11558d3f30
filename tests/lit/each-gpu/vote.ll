; RUN: %opt %mcpu -passes='default<O3>' -S %s | %check
target triple = "amdgcn-amd-amdhsa"

define internal i1 @__ockl_wfany_i32(i32 %x) convergent {
  %hidden = call i32 asm sideeffect "", "=v,0"(i32 %x)
  %set = icmp ne i32 %hidden, 0
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %set)
  %any = icmp ne i64 %lanes, 0
  ret i1 %any
}

; CHECK-LABEL: @votes(
; CHECK-NOT: asm sideeffect "", "=v,0"
; CHECK: @llvm.amdgcn.ballot
define amdgpu_kernel void @votes(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %any = call i1 @__ockl_wfany_i32(i32 %x)
  store i1 %any, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @own_assembly_stays(
; CHECK: asm sideeffect "", "=v,0"
define amdgpu_kernel void @own_assembly_stays(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %hidden = call i32 asm sideeffect "", "=v,0"(i32 %x)
  %set = icmp ne i32 %hidden, 0
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %set)
  store i64 %lanes, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @turned_off(
; CHECK: asm sideeffect "", "=v,0"
define amdgpu_kernel void @turned_off(ptr addrspace(1) %out) "wavefold-disable"="vote" {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %any = call i1 @__ockl_wfany_i32(i32 %x)
  store i1 %any, ptr addrspace(1) %out
  ret void
}
