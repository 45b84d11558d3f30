// Each function of the header, beside what it replaces. compare-costs.py counts both.
#include "bare.h"

#include <wavefold/wave.hpp>

using namespace wavefold;

#if WAVEFOLD_WAVE_SIZE == 32
using word = u32;
#define BALLOT __builtin_amdgcn_ballot_w32
#define MBCNT(mask, base) __builtin_amdgcn_mbcnt_lo(mask, base)
#else
using word = u64;
#define BALLOT __builtin_amdgcn_ballot_w64
#define MBCNT(mask, base)                                                                          \
  __builtin_amdgcn_mbcnt_hi(u64(mask) >> 32, __builtin_amdgcn_mbcnt_lo(u32(mask), base))
#endif
#define LANE MBCNT(~word(0), 0)
#define FIRST(x) u32(__builtin_amdgcn_readfirstlane(x))

// v and w differ between lanes; n and m are uniform.
#define ONE(name, ...)                                                                             \
  KERNEL name(u64 *out, const u64 *in, u32 n, word m) {                                            \
    u64 w = in[tx()];                                                                              \
    u32 v = w;                                                                                     \
    out[tx()] = (__VA_ARGS__);                                                                     \
  }
#define PAIR(name, header, builtin) ONE(name##_header, header) ONE(name##_builtin, builtin)

PAIR(lane_id, lane_id(), LANE)
PAIR(active_mask, active_mask(), BALLOT(true))
PAIR(ballot, ballot(v > n), BALLOT(v > n))
PAIR(any, any(v > n), BALLOT(v > n) != 0)
PAIR(all, all(v > n), BALLOT(v > n) == BALLOT(true))
PAIR(all_equal, all_equal(v), BALLOT(v == FIRST(v)) == BALLOT(true))
PAIR(count, ballot(v > n).count(), __builtin_popcountg(BALLOT(v > n)))
PAIR(first, ballot(v > n).first(), __builtin_ffsll(BALLOT(v > n)) - 1)
PAIR(last, ballot(v > n).last(), 63 - __builtin_clzg(u64(BALLOT(v > n)), 64))
PAIR(test, lane_mask(m).test(v), m >> v & 1)
PAIR(in_mask, in_mask(lane_mask(m)), m >> LANE & 1)
PAIR(lanemask_eq, lanemask_eq(), word(1) << LANE)
PAIR(lanemask_lt, lanemask_lt(), (word(1) << LANE) - 1)
PAIR(lanemask_le, lanemask_le(), (word(2) << LANE) - 1)
PAIR(lanemask_gt, lanemask_gt(), ~word(1) << LANE)
PAIR(lanemask_ge, lanemask_ge(), ~word(0) << LANE)
PAIR(rank, rank(lane_mask(m), v), MBCNT(m, v))
PAIR(inclusive_rank, inclusive_rank(v > n), (m = BALLOT(v > n), MBCNT(m, v > n)))
PAIR(elect, elect(), (m = BALLOT(true), MBCNT(m, 0) == 0))
PAIR(broadcast_first, broadcast_first(v), FIRST(v))
PAIR(broadcast_first_64, broadcast_first(w), u64(FIRST(w >> 32)) << 32 | FIRST(v))
PAIR(broadcast, broadcast(v, n), u32(__builtin_amdgcn_readlane(v, n)))
PAIR(wave_barrier, (wave_barrier(), n), (__builtin_amdgcn_wave_barrier(), n))
PAIR(bit_reverse_8, bit_reverse((unsigned char)v), __builtin_bitreverse8(v))
PAIR(bit_reverse_16, bit_reverse((unsigned short)v), __builtin_bitreverse16(v))
PAIR(bit_reverse_32, bit_reverse(v), __builtin_bitreverse32(v))
PAIR(bit_reverse_64, bit_reverse(w), __builtin_bitreverse64(w))
PAIR(bit_reverse_10, bit_reverse(v, 10), __builtin_bitreverse32(v) >> 22)
PAIR(bit_reverse_n, bit_reverse(v, n), n ? __builtin_bitreverse32(v) >> (32 - n) : 0)
