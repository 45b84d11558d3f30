// Exec reads in control flow, packs and reversals. A thread reads a, b and "is active", and
// writes one 64-bit result.
#include "tests/support/MiniHip.h"

#define EXEC __builtin_amdgcn_read_exec()
#define EACH_THREAD(Name)                                                                          \
  INLINE u64 Name##_of(u32 a, u32 b);                                                              \
  KERNEL(Name) {                                                                                   \
    u32 t = threadIdx.x;                                                                           \
    if (in[3 * t + 2])                                                                             \
      ((u64 *)out)[t] = Name##_of(in[3 * t], in[3 * t + 1]);                                       \
  }                                                                                                \
  INLINE u64 Name##_of(u32 a, u32 b)

EACH_THREAD(before_and_in_branch) {
  u64 before = EXEC, inside = 0;
  if (a & 1)
    inside = EXEC;
  return before - inside;
}

EACH_THREAD(in_both_arms) {
  if (a & 1)
    return EXEC;
  return EXEC;
}

EACH_THREAD(used_only_in_branch) {
  u64 before = EXEC;
  return a & 1 ? before : 0;
}

EACH_THREAD(icmp_in_branch) {
  u64 before = __builtin_amdgcn_uicmp(1, 0, 33), inside = 0;
  if (a & 1)
    inside = __builtin_amdgcn_uicmp(1, 0, 33);
  return before - inside;
}

EACH_THREAD(last_round) {
  u64 mask;
  u32 round = 0;
  do
    mask = EXEC;
  while (round++ < a % 8);
  return mask;
}

EACH_THREAD(every_round) {
  u32 total = 0;
#pragma nounroll
  for (u32 round = 0; round < a % 8; ++round)
    total += __popcll(EXEC);
  return total;
}

INLINE u32 uniform(u32 x) { return __builtin_amdgcn_readfirstlane(x); }

EACH_THREAD(pack) { return (a & 0xffff) | b << 16; }
EACH_THREAD(pack_commuted) { return b << 16 | (0xffff & a); }
EACH_THREAD(pack_of_sum) { return (a & 0xffff) | (a + b) << 16; }
EACH_THREAD(pack_uniform_low) { return (uniform(a) & 0xffff) | b << 16; }
EACH_THREAD(pack_uniform_high) { return (a & 0xffff) | uniform(b) << 16; }
EACH_THREAD(pack_uniform) { return (uniform(a) & 0xffff) | uniform(b) << 16; }
EACH_THREAD(pack_shared_mask) { return u64(a & 0xffff) << 32 | (a & 0xffff) | b << 16; }
EACH_THREAD(pack_other_mask) { return (a & 0x1ffff) | b << 16; }
EACH_THREAD(pack_other_shift) { return (a & 0xffff) | b << 15; }
EACH_THREAD(pack_no_mask) { return a | b << 16; }

template <class Element> INLINE u32 reverseEach(u32 x) {
  typedef Element Vector __attribute__((ext_vector_type(4 / sizeof(Element))));
  return __builtin_bit_cast(u32, __builtin_elementwise_bitreverse(__builtin_bit_cast(Vector, x)));
}

EACH_THREAD(reverse_8) { return reverseEach<unsigned char>(a); }
EACH_THREAD(reverse_16) { return reverseEach<unsigned short>(a); }
EACH_THREAD(reverse_32) { return __builtin_bitreverse32(a); }
EACH_THREAD(reverse_64) { return __builtin_bitreverse64(u64(b) << 32 | a); }
EACH_THREAD(reverse_8_uniform) { return reverse_8_of(uniform(a), 0); }
EACH_THREAD(reverse_16_uniform) { return reverse_16_of(uniform(a), 0); }
EACH_THREAD(reverse_32_uniform) { return reverse_32_of(uniform(a), 0); }
EACH_THREAD(reverse_64_uniform) { return reverse_64_of(uniform(a), uniform(b)); }
