; LLVM takes the poison elements of a frozen vector for zeros, and drops the mask that clears them.
; GPU: gfx942
; Block: 1
; In: 0x01020304 0x05070708
; Out: 0x0800
; Stock: out[0] is 0x80000800,
; Since: 22
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define internal i32 @byte(<4 x i16> %shorts, i32 %other) noinline {
  %shifted = shl <4 x i16> %shorts, <i16 255, i16 255, i16 8, i16 255>
  %frozen = freeze <4 x i16> %shifted
  %words = bitcast <4 x i16> %frozen to <2 x i32>
  %high = extractelement <2 x i32> %words, i64 1
  %byte = and i32 %high, 65280
  %joined = or i32 %byte, %other
  ret i32 %joined
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %shorts = load <4 x i16>, ptr addrspace(1) %in
  %result = call i32 @byte(<4 x i16> %shorts, i32 0)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
