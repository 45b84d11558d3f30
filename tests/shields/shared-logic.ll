; LLVM makes one v_bitop3 of logic in which a value is used twice, and gets its truth table wrong.
; GPU: gfx950
; Block: 1
; In: 0x12345678 0x0ff00ff0
; Out: 0xf
; Stock: out[0] is
; Flags: -Xclang -disable-llvm-passes
target triple = "amdgcn-amd-amdhsa"

define internal i32 @logic(i32 %a, i32 %b) noinline {
  %set = or i32 %a, 3855
  %differ = xor i32 %b, %set
  %either = or i32 %b, %differ
  %shared = xor i32 %differ, %either
  %part = and i32 %shared, 32512
  %result = xor i32 %part, 3855
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <2 x i32>, ptr addrspace(1) %in
  %a = extractelement <2 x i32> %words, i32 0
  %b = extractelement <2 x i32> %words, i32 1
  %result = call i32 @logic(i32 %a, i32 %b)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
