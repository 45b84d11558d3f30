// Code that only resembles a fault of LLVM gets no shield, which would make it dearer.
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold \
// RUN:   -fplugin-arg-wavefold-disable=wave-atomic %s 2> %t | %check
// RUN: not grep -e 'skips this scalar load' -e 'exec as a variable' %t
#include "tests/support/MiniHip.h"

// LLVM drops no branch around a loop.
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

// LLVM walks over the lanes in a loop, which starts from a copy of exec.
// CHECK-LABEL: {{^}}atomic_of_each_lane:
// CHECK: v_readlane
KERNEL(atomic_of_each_lane) { __atomic_fetch_and(out, in[threadIdx.x], __ATOMIC_RELAXED); }
