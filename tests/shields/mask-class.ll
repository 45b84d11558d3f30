; When a mask leaves a loop, LLVM widens its register class, and its verifier rejects the result.
; GPU: gfx942
; Block: 2
; In: 3 4 2
; Out: 7 4
; Stock: Illegal virtual register for instruction
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %start = load i32, ptr addrspace(1) %own
  %count = getelementptr i32, ptr addrspace(1) %in, i32 2
  %turns = load i32, ptr addrspace(1) %count
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %latch ]
  %left = phi i32 [ %turns, %entry ], [ %fewer, %latch ]
  %small = icmp ult i32 %x, 2
  %leads = icmp eq i32 %t, 0
  %grows = or i1 %small, %leads
  %more = add i32 %x, 1
  %kept = call i32 asm "", "=v,0"(i32 %more)
  %next = select i1 %grows, i32 %kept, i32 %x
  %odd = trunc i32 %left to i1
  br i1 %odd, label %pause, label %latch
pause:
  call void asm sideeffect "s_nop 0", ""()
  br label %latch
latch:
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %last = add i32 %next, 2
  %hidden = call i32 asm "", "=v,0"(i32 %last)
  %result = select i1 %grows, i32 %hidden, i32 %next
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %to
  ret void
}
