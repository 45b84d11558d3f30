; Around an else, LLVM takes an undefined operand for a read, and its verifier rejects the result.
; GPU: gfx90a
; Block: 1
; In: 0 1 2 3 4
; Out: 3 6
; Stock: Block should not be in AliveBlocks
; Until: 23
; Since: 21
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [6 x i32], ptr addrspace(1) %in, i32 %thread
  %a.at = getelementptr i32, ptr addrspace(1) %own, i32 1
  %a = load i32, ptr addrspace(1) %a.at
  %pair.at = getelementptr i32, ptr addrspace(1) %own, i32 2
  %pair = load <2 x i32>, ptr addrspace(1) %pair.at, align 4
  %b.at = getelementptr i32, ptr addrspace(1) %own, i32 4
  %b = load i32, ptr addrspace(1) %b.at
  %high = extractelement <2 x i32> %pair, i64 1
  %negative = icmp slt i32 %b, 0
  br i1 %negative, label %then, label %else

then:
  br i1 true, label %then.end, label %never
never:
  br label %then.end
then.end:
  br label %join

else:
  %sum = add i32 %b, %a
  %low.bits = and i32 %sum, 7
  %aligned = icmp eq i32 %low.bits, 0
  br i1 %aligned, label %right, label %left
left:
  %wave = lshr i32 %thread, 6
  %unused = mul i32 %wave, 359847204
  br label %else.end
right:
  br label %else.end
else.end:
  %copied = insertelement <2 x i32> %pair, i32 %high, i64 0
  %still.high = extractelement <2 x i32> %copied, i64 1
  br label %join

join:
  %second = phi i32 [ %still.high, %else.end ], [ %high, %then.end ]
  %result = phi <2 x i32> [ %copied, %else.end ], [ %pair, %then.end ]
  %doubled = shl i32 %second, 1
  %first = extractelement <2 x i32> %result, i64 0
  store volatile i32 %first, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store volatile i32 %doubled, ptr addrspace(1) %next
  ret void
}
