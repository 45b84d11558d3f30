// REQUIRES: from22
// DEFINE: %{compile} = %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold %s
// RUN: %{compile} -fplugin-arg-wavefold-disable=never-dearer 2> %t | %check
// RUN: grep ': uniform-branch:' %t | count 1
// RUN: %{compile} -fplugin-arg-wavefold-disable=never-dearer,uniform-branch 2> %t \
// RUN:   | FileCheck %s --check-prefix=OFF
#include "tests/support/MiniHip.h"

INLINE void either(bool condition, u32 x, u32 *out, const u32 *in) {
  if (condition)
    x += in[128 + x % 128];
  else
    out[128 + threadIdx.x] = x * x;
  out[threadIdx.x] = x;
}

// CHECK-LABEL: {{^}}uniform:
// CHECK: s_cbranch
// CHECK-NOT: s_cbranch
// CHECK: .Lfunc_end
// OFF-LABEL: {{^}}uniform:
// OFF-COUNT-2: s_cbranch
// OFF: .Lfunc_end
KERNEL(uniform) { either(in[0], __shfl_xor(in[threadIdx.x], 1), out, in); }

// CHECK-LABEL: {{^}}divergent:
// CHECK: s_xor_b{{32|64}} {{.*}}exec
KERNEL(divergent) { either(threadIdx.x % 3, __shfl_xor(in[threadIdx.x], 1), out, in); }

// CHECK-LABEL: {{^}}not_rewritten:
// CHECK-COUNT-2: s_cbranch
// CHECK: .Lfunc_end
KERNEL(not_rewritten) { either(in[0], in[threadIdx.x], out, in); }
