// What stock Clang already does best comes out byte for byte as it builds it.
// DEFINE: %{compile} = %clang %gpu -fuse-cuid=none -O3 %s
// RUN: %{compile} > %t.stock && %{compile} %plugin > %t.ours && diff %t.stock %t.ours
#include "bare.h"

using u8 = unsigned char;
using u16 = unsigned short;
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using u128 = unsigned _BitInt(128);

#define BOTH(Name, Type, ...)                                                                      \
  FUNCTION Type Name(Type x) { return __VA_ARGS__; }                                               \
  KERNEL Name##_uniform(Type *out, Type x) { *out = __VA_ARGS__; }

BOTH(reverse8, u8, __builtin_bitreverse8(x))
BOTH(reverse16, u16, __builtin_bitreverse16(x))
BOTH(reverse32, u32, __builtin_bitreverse32(x))
BOTH(reverse64, u64, __builtin_bitreverse64(x))
BOTH(reverse128, u128, __builtin_elementwise_bitreverse(x))
BOTH(top_of_reversal, u32, __builtin_bitreverse32(x) >> 22)
BOTH(clz_of_reversal, u32, __builtin_clz(__builtin_bitreverse32(x)))
BOTH(swap_bytes, u32, __builtin_bswap32(x))
BOTH(field, u32, x >> 5 & 127)

INLINE u32 swap(u32 x, int size, u32 mask) { return (x >> size & mask) | (x & mask) << size; }
FUNCTION u32 full_ladder(u32 x) {
  x = swap(swap(swap(x, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f);
  return swap(swap(x, 8, 0x00ff00ff), 16, 0xffff);
}

FUNCTION u32 high_low(u32 a, u32 b) { return a >> 16 | b << 16; }
FUNCTION u32 low_high(u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); }
FUNCTION u32 shared_parts(u32 a, u32 b, volatile u32 *kept) {
  *kept = a & 0xffff;
  *kept = b << 16;
  return (a & 0xffff) | b << 16;
}
KERNEL uniform_permutes(volatile u32 *out, u32 a, u32 b, u32 c, u32 d) {
  u32 x = __builtin_amdgcn_perm(a, b, 0x05010400), y = __builtin_amdgcn_perm(c, d, 0x05010400);
  *out = __builtin_amdgcn_perm(x, y, 0x05040100);
  *out = __builtin_amdgcn_perm(x, y, 0x07060302);
}
FUNCTION u32 narrow_loads(const u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | u32(p[3]) << 24; }
FUNCTION u16x2 packed_add(u16x2 a, u16x2 b) { return a.yx + b.xx; }
FUNCTION int signed_field_sum(int a, int b) { return (a >> 24) + b; }
FUNCTION u32 masked_sign(int a, u32 b) { return (a >> 24 & 255) | (b & ~255u); }
