; IR that older compilers and prebuilt libraries hold, and on which stock LLVM fails.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @lane() noinline "amdgpu-flat-work-group-size"="256,256" !reqd_work_group_size !0 {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  ret i32 %lane
}

; The kernel itself reads no work-item id.
define amdgpu_kernel void @lane_in_callee(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="256,256" !reqd_work_group_size !0 {
  %lane = call i32 @lane()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %lane, ptr addrspace(1) %slot
  ret void
}

define internal i32 @wave() noinline {
  %wave = call i32 @llvm.amdgcn.wave.id()
  ret i32 %wave
}

define amdgpu_kernel void @wave_in_callee(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wave = call i32 @wave()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %wave
  store i32 %wave, ptr addrspace(1) %slot
  ret void
}

; The lanes whose word of `in` is odd store five masks.
define amdgpu_kernel void @masks(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %word = load i32, ptr addrspace(1) %source
  %odd = trunc i32 %word to i1
  br i1 %odd, label %active, label %done

active:
  %negative = icmp slt i32 %word, 0
  %narrow = call i32 @llvm.amdgcn.ballot.i32(i1 %negative)
  %always = call i32 @llvm.amdgcn.icmp.i32.i32(i32 3, i32 3, i32 32)
  %low = call i32 @llvm.read_register.i32(metadata !1) convergent
  %high = call i32 @llvm.read_register.i32(metadata !2) convergent
  %wide = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %word, i32 0, i32 40)
  store i32 %narrow, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %always, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %low, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %high, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i64 %wide, ptr addrspace(1) %out4
  br label %done

done:
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
!1 = !{!"exec_lo"}
!2 = !{!"exec_hi"}
