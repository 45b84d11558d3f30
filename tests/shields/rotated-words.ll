; LLVM ors the high word of a rotation by 32 with an undefined register.
; GPU: gfx942 gfx1201
; Block: 1
; In: 7 0x100
; Out: 0x100 0x80
; Stock: out[0] is
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %id
  %words = load <2 x i32>, ptr addrspace(1) %own
  %a = extractelement <2 x i32> %words, i32 0
  %b = extractelement <2 x i32> %words, i32 1
  %wide.a = zext i32 %a to i64
  %high = shl i64 %wide.a, 32
  %low = zext i32 %b to i64
  %whole = or i64 %high, %low
  %rotated = call i64 @llvm.fshl.i64(i64 %whole, i64 %whole, i64 32)
  %shifted = lshr i64 %rotated, 32
  %word = trunc i64 %shifted to i32
  %half = ashr i32 %word, 1
  %first = insertelement <2 x i32> poison, i32 %word, i32 0
  %both = insertelement <2 x i32> %first, i32 %half, i32 1
  store <2 x i32> %both, ptr addrspace(1) %out
  ret void
}
