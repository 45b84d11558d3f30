; LLVM reads the undefined half of a register pair as if it had a value, and its verifier rejects that.
; GPU: gfx942
; Block: 1
; In: 7 0x05000000 0
; Out: 7 0x0f05
; Stock: No live subrange at use
; Until: 22
; Since: 22
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %first = load i32, ptr addrspace(1) %own
  %pair.at = getelementptr i32, ptr addrspace(1) %own, i32 1
  %pair = load <2 x i32>, ptr addrspace(1) %pair.at, align 4
  store i32 %first, ptr addrspace(1) %out
  %bytes = bitcast <2 x i32> %pair to <8 x i8>
  %byte = extractelement <8 x i8> %bytes, i64 3
  %tripled = mul i8 %byte, 3
  %low = insertelement <4 x i8> undef, i8 %byte, i64 0
  %high = insertelement <4 x i8> undef, i8 %tripled, i64 0
  %low.word = bitcast <4 x i8> %low to i32
  %high.word = bitcast <4 x i8> %high to i32
  %both = call i32 @llvm.amdgcn.perm(i32 %high.word, i32 %low.word, i32 202114048)
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %both, ptr addrspace(1) %next
  ret void
}
