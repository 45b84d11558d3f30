// RUN: %clang %gpu %plugin -O3 %s | %check
#include "bare.h"

INLINE u32 wait(const volatile u32 *flag) {
  u32 turns = 0;
  while (*flag)
    ++turns;
  return turns;
}

// CHECK-LABEL: {{^}}id_is_dead:
// CHECK: v_mbcnt_lo
extern "C" [[wavefold::block(256)]] __global__ void id_is_dead(u32 *out) {
  u32 turns = wait(out);
  *out = turns ^ lane();
}

// CHECK-LABEL: {{^}}id_is_live:
// CHECK-NOT: v_mbcnt
extern "C" [[wavefold::block(256)]] __global__ void id_is_live(u32 *out) {
  u32 turns = wait(out);
  out[tx()] = turns ^ lane();
}
