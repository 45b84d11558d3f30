// A scalar load needs a guard only in a branch that LLVM could drop, and it drops none around a loop.
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold %s 2> %t | %check
// RUN: not grep 'skips this scalar load' %t
#include "tests/support/MiniHip.h"

// CHECK-LABEL: {{^}}before_loop:
// CHECK: s_cbranch_execz
// CHECK: s_load_{{dword|b32}} {{.*}}, 0x400
// CHECK-NOT: ASMSTART
// CHECK: s_cbranch_scc
KERNEL(before_loop) {
  if (threadIdx.x >= in[0])
    return;
  u32 word = in[256];
#pragma nounroll
  for (u32 i = 0; i < 100; ++i)
    out[64 * i + threadIdx.x] = word ^ i;
}
