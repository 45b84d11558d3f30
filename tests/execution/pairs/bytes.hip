// Packs and byte permutes.
#include "twin.h"

INLINE u32 pack_halves(u32 lo, u32 hi) {
  return __builtin_bit_cast(u32, u16x2{(unsigned short)lo, (unsigned short)hi});
}

IDIOM(pack16) { return (a & 0xffff) | b << 16; }
IDIOM(pack16_hand) { return perm(b, a, 0x05040100); }

IDIOM(pack16_high) { return a >> 16 | (b & 0xffff0000); }
IDIOM(pack16_high_hand) { return perm(b, a, 0x07060302); }

IDIOM(pack16_uniform) { return c * ((uniform(a) & 0xffff) | uniform(b) << 16); }
IDIOM(pack16_uniform_hand) { return c * pack_halves(uniform(a), uniform(b)); }

IDIOM(pack8) { return (a & 255) | (b & 255) << 8 | (c & 255) << 16 | (a & 0xff000000); }
IDIOM(pack8_hand) { return perm(c, perm(b, a, 0x030c0400), 0x03040100); }

IDIOM(interleave) { return (a & 255) | (b & 255) << 8 | (a & 0xff00) << 8 | (b & 0xff00) << 16; }
IDIOM(interleave_hand) { return perm(b, a, 0x05010400); }

IDIOM(swap_pairs) { return (a & 0x00ff00ff) << 8 | (a >> 8 & 0x00ff00ff); }
IDIOM(swap_pairs_hand) { return perm(a, a, 0x02030001); }

IDIOM(splat) { return (a & 255) * 0x01010101u; }
IDIOM(splat_hand) { return perm(a, a, 0); }

IDIOM(byte_perm) { return __byte_perm(a, b, 0x6251); }
IDIOM(byte_perm_hand) { return perm(b, a, 0x06020501); }

// A table look-up, as 4-bit dequantisers do it.
IDIOM(byte_lookup) { return __byte_perm(a, b, c); }
IDIOM(byte_lookup_hand) {
  u32 nibbles = perm(c >> 4, c, 0x05010400) & 0x07070707;
  return perm(b, a, nibbles);
}

INLINE int clamp16(int x) { return x < -32768 ? -32768 : x > 32767 ? 32767 : x; }
IDIOM(saturate16) { return (clamp16(a) & 0xffff) | u32(clamp16(b)) << 16; }
IDIOM(saturate16_hand) { return __builtin_bit_cast(u32, __builtin_amdgcn_cvt_pk_i16(a, b)); }
