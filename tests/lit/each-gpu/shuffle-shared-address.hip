// An address of three instructions serves four words. Three moves for each would cost more.
// REQUIRES: w32
// RUN: %clang %gpu %config -I%root -O3 -Rpass-missed=wavefold %s 2>&1 | %check
#include "tests/support/MiniHip.h"

// CHECK: stays in LDS: moves would cost more
// CHECK-COUNT-12: ds_bpermute_b32
KERNEL(four_words) {
  for (u32 word = 0; word < 4; ++word) {
    u32 x = in[4 * threadIdx.x + word];
    out[4 * threadIdx.x + word] =
        __shfl_down(x, 2, 32) * __shfl_down(x, 4, 32) * __shfl_down(x, 8, 32);
  }
}
KERNEL(one_word) { out[threadIdx.x] = __shfl_down(in[threadIdx.x], 2, 32); }
// CHECK-LABEL: {{^}}one_word:
// CHECK-NOT: ds_bpermute
