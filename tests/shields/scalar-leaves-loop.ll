; LLVM reads a scalar register after a loop, in place of the copy that each lane made in its last turn.
; GPU: gfx1030
; Block: 2
; In: 1 3
; Out: 2 6
; Stock: out[0] is 0x4,
; Until: 23
; Since: 21
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %turns = load i32, ptr addrspace(1) %own
  %low = zext i32 %turns to i64
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %turn, 1
  %wide = zext i32 %next to i64
  %high = shl i64 %wide, 32
  %both = or i64 %low, %high
  call void asm sideeffect "", "v"(i64 %both)
  %done = icmp eq i32 %next, %turns
  br i1 %done, label %exit, label %loop
exit:
  %shifted = lshr i64 %both, 32
  %last = trunc i64 %shifted to i32
  %sum = add i32 %last, %turns
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
