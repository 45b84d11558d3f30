; The attributor has already promised that neither function needs a work-item id.
; RUN: %llc %mcpu -O3 %s -o - | %check
; RUN: %llc %mcpu -O0 -global-isel %s -o - | %check
; RUN: %clang %gpu-cl %plugin -Qunused-arguments -O2 %s > %t
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}callee:
; GFX9: v31
; GFX12: ttmp8
define i32 @callee() noinline #0 {
  %w = call i32 @llvm.amdgcn.wave.id()
  ret i32 %w
}

; CHECK-LABEL: {{^}}kernel:
; SDWA: .amdhsa_system_vgpr_workitem_id 2
; GFX11: .amdhsa_system_vgpr_workitem_id 2
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) #0 {
  %w = call i32 @callee()
  store i32 %w, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-dispatch-ptr" }
