; On GFX9, stock LLVM folds the 16-bit shift into an SDWA select that extends to 32 bits.
; GPU: gfx900 gfx942
; Block: 1
; In: 0x8000 0
; Out: 0xff80
; Stock: out[0] is 0xffffff80,
target triple = "amdgcn-amd-amdhsa"

define internal i32 @add_high_byte(i32 %a, i32 %b) noinline {
  %low = trunc i32 %a to i16
  %byte = ashr i16 %low, 8
  %wide = zext i16 %byte to i32
  %sum = add i32 %wide, %b
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %b = load i32, ptr addrspace(1) %second
  %sum = call i32 @add_high_byte(i32 %a, i32 %b)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
