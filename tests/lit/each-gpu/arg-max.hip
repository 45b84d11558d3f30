// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 %s | %check
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-disable=arg-max %s \
// RUN:   | FileCheck %s --check-prefix=OFF
#include "tests/support/MiniHip.h"
#define FUNCTION extern "C" __attribute__((device, used))

// CHECK-LABEL: {{^}}chooses:
// CHECK-NOT: {{saveexec|v_cmpx}}
// OFF-LABEL: {{^}}chooses:
// OFF: {{saveexec|v_cmpx}}
FUNCTION u64 chooses(float best, u32 at) {
  for (int d = 2; d > 0; d /= 2) {
    float other = __shfl_xor(best, d);
    u32 its = __shfl_xor(at, d);
    if (other > best || (other == best && its < at))
      best = other, at = its;
  }
  return u64(at) << 32 | as<u32>(best);
}

// CHECK-LABEL: {{^}}stores:
// CHECK: {{saveexec|v_cmpx}}
// OFF-LABEL: {{^}}stores:
FUNCTION void stores(float best, float *out) {
  if (float other = __shfl_xor(best, 1); other > best)
    *out = other;
}
