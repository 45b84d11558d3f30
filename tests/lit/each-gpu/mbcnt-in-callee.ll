; LLVM 22 would read the lane id from v31, which the kernel does not set.
; RUN: %opt %mcpu -O3 %s | %llc %mcpu | %check
; RUN: %stock-opt %mcpu -O3 %s | %llc %mcpu | %check
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}callee:
; CHECK-NOT: v31
; CHECK: v_mbcnt_lo
define internal i32 @callee() noinline "amdgpu-flat-work-group-size"="256,256" !reqd_work_group_size !0 {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %lane
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="256,256" !reqd_work_group_size !0 {
  %lane = call i32 @callee()
  store i32 %lane, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
