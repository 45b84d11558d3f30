// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 %s | %check
#include "tests/support/MiniHip.h"
#define FUNCTION extern "C" __attribute__((device, used))

// CHECK-LABEL: {{^}}own_and_neighbour:
// CHECK-COUNT-2: v_max
// CHECK-NOT: v_max
FUNCTION float own_and_neighbour(float x) { return __builtin_fmaxf(x, __shfl_xor(x, 1)); }

// Either value may be a signalling NaN.
// CHECK-LABEL: {{^}}two_values:
// CHECK-COUNT-3: v_{{(dual_)?}}max
FUNCTION float two_values(float x, float y) { return __builtin_fmaxf(x, __shfl_xor(y, 1)); }
