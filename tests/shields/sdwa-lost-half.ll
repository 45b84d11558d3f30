; LLVM joins two shifted results in one register, and loses the one that it rewrites meanwhile.
; GPU: gfx900 gfx942
; Block: 1
; In: 0x04030000 2
; Out: 0x04000301
; Stock: Reading virtual register without a def
; Until: 22
; Since: 22
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %step = load i32, ptr addrspace(1) %own
  %rounds.at = getelementptr i32, ptr addrspace(1) %in, i32 1
  %rounds = load i32, ptr addrspace(1) %rounds.at
  br label %loop

loop:
  %bytes = phi <4 x i8> [ zeroinitializer, %entry ], [ %spread, %loop ]
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %middle = shufflevector <4 x i8> %bytes, <4 x i8> poison, <2 x i32> <i32 1, i32 2>
  %step.bytes = bitcast i32 %step to <4 x i8>
  %upper = shufflevector <4 x i8> %step.bytes, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  %joined = or <2 x i8> %middle, %upper
  %wide = shufflevector <2 x i8> %joined, <2 x i8> poison, <4 x i32> <i32 0, i32 poison, i32 1, i32 poison>
  %spread = shufflevector <4 x i8> zeroinitializer, <4 x i8> %wide, <4 x i32> <i32 0, i32 4, i32 2, i32 6>
  %next = add i32 %round, 1
  %ends = icmp eq i32 %next, %rounds
  br i1 %ends, label %done, label %loop

done:
  %word = bitcast <4 x i8> %spread to i32
  %marked = xor i32 %word, 1
  store i32 %marked, ptr addrspace(1) %out
  ret void
}
