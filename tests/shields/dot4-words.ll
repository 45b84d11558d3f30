; LLVM reads one factor of a v_dot4 from the word in which the other lies.
; GPU: gfx942
; Block: 1
; In: 0x04030201 0x08070605 9 0 0x0e0d0c0b 0x1211100f 19 0
; Out: 327
; Stock: out[0] is 0xfb,
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %t
  %pb = getelementptr <4 x i32>, ptr addrspace(1) %pa, i32 1
  %po = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %a = load <9 x i8>, ptr addrspace(1) %pa, align 16
  %b = load <9 x i8>, ptr addrspace(1) %pb, align 16
  %a0 = extractelement <9 x i8> %a, i32 5
  %b0 = extractelement <9 x i8> %b, i32 0
  %x0 = sext i8 %a0 to i32
  %y0 = sext i8 %b0 to i32
  %m0 = mul i32 %x0, %y0
  %a1 = extractelement <9 x i8> %a, i32 4
  %b1 = extractelement <9 x i8> %b, i32 4
  %x1 = sext i8 %a1 to i32
  %y1 = sext i8 %b1 to i32
  %m1 = mul i32 %x1, %y1
  %a2 = extractelement <9 x i8> %a, i32 7
  %b2 = extractelement <9 x i8> %b, i32 8
  %x2 = sext i8 %a2 to i32
  %y2 = sext i8 %b2 to i32
  %m2 = mul i32 %x2, %y2
  %a3 = extractelement <9 x i8> %a, i32 1
  %b3 = extractelement <9 x i8> %b, i32 6
  %x3 = sext i8 %a3 to i32
  %y3 = sext i8 %b3 to i32
  %m3 = mul i32 %x3, %y3
  %s1 = add i32 %m0, %m1
  %s2 = add i32 %s1, %m2
  %s3 = add i32 %s2, %m3
  store i32 %s3, ptr addrspace(1) %po
  ret void
}
