// Bit reversal.
#include "twin.h"

using u8x4 = unsigned char __attribute__((ext_vector_type(4)));
template <class V> INLINE u32 reverse_each(u32 x) {
  return __builtin_bit_cast(u32, __builtin_elementwise_bitreverse(__builtin_bit_cast(V, x)));
}
INLINE u32 reverse(u32 x) { return __builtin_bitreverse32(x); }

IDIOM(halves) { return reverse_each<u16x2>(a); }
IDIOM(halves_hand) { return __builtin_rotateright32(reverse(a), 16); }

IDIOM(halves_uniform) { return b * reverse_each<u16x2>(uniform(a)); }
IDIOM(halves_uniform_hand) { return b * __builtin_rotateright32(reverse(uniform(a)), 16); }

IDIOM(bytes) { return reverse_each<u8x4>(a); }
IDIOM(bytes_hand) { return perm(0, reverse(a), 0x00010203); }

IDIOM(ladder) {
  a = (a >> 1 & 0x55555555) | (a & 0x55555555) << 1;
  a = (a >> 2 & 0x33333333) | (a & 0x33333333) << 2;
  return (a >> 4 & 0x0f0f0f0f) | (a & 0x0f0f0f0f) << 4;
}
IDIOM(ladder_hand) { return perm(0, reverse(a), 0x00010203); }

IDIOM(multiply) { return ((a & 255) * 0x0202020202ull & 0x010884422010ull) % 1023; }
IDIOM(multiply_hand) { return reverse(a) >> 24; }

// The index reversal of an FFT whose size is known only at run time.
IDIOM(fft_index) {
  u32 bits = b & 31, r = 0;
  for (u32 i = 0; i < bits; ++i, a >>= 1)
    r = r << 1 | (a & 1);
  return r;
}
IDIOM(fft_index_hand) { return reverse(a) >> 1 >> (31 - (b & 31)); }
