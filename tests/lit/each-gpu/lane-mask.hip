// rank, lane-mask, lane-range and mbcnt-base.
// RUN: %clang %gpu %plugin -fplugin-arg-wavefold-disable=never-dearer -O3 %s | %check
// RUN: %clang %gpu %plugin -O3 -mllvm -global-isel %s > %t
#include "bare.h"

INLINE u64 vote(bool condition) { return __builtin_amdgcn_uicmp(condition, 0, 33); }

// CHECK-LABEL: {{^}}slot:
// CHECK-NOT: v_bcnt
// CHECK: v_mbcnt_lo_u32_b32 v0, {{vcc_lo|s[0-9]+}}, v1
// W64: v_mbcnt_hi
// CHECK-NOT: v_
// CHECK: s_setpc
FUNCTION u32 slot(u32 a, u32 base) {
  return base + __builtin_popcountll(vote(a > 5) & ((1ull << lane()) - 1));
}

// CHECK-LABEL: {{^}}inclusive:
// CHECK-NOT: v_bcnt
// CHECK: s_setpc
FUNCTION u32 inclusive(u32 a) { return __builtin_popcountll(vote(a > 5) << (63 - lane())); }

// CHECK-LABEL: {{^}}neighbours_rank:
// CHECK: v_bcnt
FUNCTION u32 neighbours_rank(u32 a) {
  return __builtin_popcountll(vote(a > 5) & ((1ull << (lane() ^ 1)) - 1));
}

// CHECK-LABEL: {{^}}own_vote:
// CHECK-NOT: v_mbcnt
// CHECK: s_setpc
FUNCTION u32 own_vote(u32 a, u32 b) { return vote(a > 5) >> lane() & 1 ? a : b; }

// CHECK-LABEL: {{^}}own_bit_of_divergent_mask:
// CHECK: v_mbcnt
FUNCTION u32 own_bit_of_divergent_mask(u64 mask, u32 a) { return mask >> lane() & 1 ? a : 0; }

// CHECK-LABEL: {{^}}every_third:
// CHECK-NOT: {{v_mbcnt|v_cmp}}
// CHECK: 0x49249249
FUNCTION u32 every_third(u32 a, u32 b) { return lane() % 3 == 0 ? a : b; }

// CHECK-LABEL: {{^}}constant:
// CHECK-NOT: v_mbcnt
// CHECK: v_mov_b32_e32 v0, 1
FUNCTION u32 constant() { return lane() < 64 && lane() * lane() % 4 < 2; }

// CHECK-LABEL: {{^}}shared_count:
// CHECK: v_mbcnt_lo_u32_b32 {{v[0-9]+}}, -1, 0
// CHECK-NOT: v_mbcnt_lo
// CHECK: s_setpc
FUNCTION u32 shared_count(u32 a) { return (lane() + a) ^ lane(); }

// CHECK-LABEL: {{^}}loop_from_wave_size:
// CHECK-NOT: Loop Header
// CHECK-COUNT-4: v_add{{.*}}_dpp
FUNCTION u32 loop_from_wave_size(u32 a) {
  for (u32 distance = __builtin_amdgcn_wavefrontsize() / 2; distance > 0; distance /= 2)
    a += __builtin_amdgcn_ds_bpermute((lane() ^ distance) * 4, a);
  return a;
}
