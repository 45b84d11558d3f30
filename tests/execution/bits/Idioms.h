// Ways to move bits and bytes. The host and the GPU compile the same text, with their own IDIOM
// and INLINE. The number is how many vector instructions the idiom may take, or Unbounded.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using i8 = signed char;
template <class T, int Count> using Vector = T __attribute__((ext_vector_type(Count)));
constexpr unsigned Unbounded = ~0u;

template <class T, class Whole> INLINE Whole reverseEach(Whole x) {
  using V = Vector<T, sizeof(Whole) / sizeof(T)>;
  return __builtin_bit_cast(Whole, __builtin_elementwise_bitreverse(__builtin_bit_cast(V, x)));
}
INLINE u64 join(u32 low, u32 high) { return u64(high) << 32 | low; }
INLINE u32 mix(u64 x) { return u32(x) - u32(x >> 32); }
INLINE u32 swapGroups(u32 x, int size, u32 mask) { return (x >> size & mask) | (x & mask) << size; }
INLINE int clamp(int x, int least, int most) { return x < least ? least : x > most ? most : x; }
INLINE u32 atMost(u32 x, u32 most) { return x < most ? x : most; }
INLINE u32 byteOf(u32 x, int index) { return x >> 8 * index & 255; }
template <class F> INLINE u32 eachByte(u32 a, u32 b, F f) {
  u32 r = 0;
  for (int i = 0; i < 4; ++i)
    r |= u32(u8(f(byteOf(a, i), byteOf(b, i)))) << 8 * i;
  return r;
}

// Permutes and packs.
IDIOM(pack_low, 1) { return (a & 0xffff) | b << 16; }
IDIOM(pack_high, 1) { return a >> 16 | (b & 0xffff0000); }
IDIOM(pack_high_low, 1) { return a >> 16 | b << 16; }
IDIOM(pack_low_high, 1) { return (a & 0xffff) | (b & 0xffff0000); }
IDIOM(pack_sums, 4) { return u16(a + b) | u32(u16(a - c)) << 16; }
IDIOM(three_sources, 2) { return (a & 255) | (b & 255) << 8 | (c & 255) << 16 | (a & 0xff000000); }
IDIOM(four_sources, 4) { return (a & 255) | (b & 255) << 8 | (c & 255) << 16 | (a ^ c) << 24; }
IDIOM(splat, 1) { return (a & 255) * 0x01010101u; }
IDIOM(constant_bytes, 2) { return (a >> 8 & 255) | (b & 255) << 16 | 0x6400ff00; }
IDIOM(sign_bytes, 1) { return u16(i8(a >> 8)) | u32(i8(b >> 24)) << 16; }
IDIOM(sign_of_low_bytes, 4) { return u16(i8(a)) | u32(i8(b >> 16)) << 16; }
IDIOM(nibbles, 3) { return (a & 15) | (a & 0xf0) << 4 | (a & 0xf00) << 8 | (a & 0xf000) << 12; }
IDIOM(funnel, 1) { return (a >> 5 & 0xff) | (a >> 13) << 8 | b << 27; }
IDIOM(wide, 3) {
  u64 x = join(a, b);
  return mix((x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff));
}
IDIOM(shuffle, 1) {
  auto x = __builtin_bit_cast(Vector<u8, 4>, a), y = __builtin_bit_cast(Vector<u8, 4>, b);
  return __builtin_bit_cast(u32, __builtin_shufflevector(x, y, 6, 1, 4, 4));
}
IDIOM(remainder_sum, 1) { return (a & 255) + (a >> 8 << 24); }
IDIOM(shared_parts, 5) { return ((a & 0xffff) | b << 16) ^ (a & 0xffff) * (b << 16); }
IDIOM(overlapping_parts, Unbounded) {
  u64 x = join(a, b);
  u64 p = (x & 0x0000ffff0000ffff) | (join(b, c) & 0x00ff000000ff0000);
  u64 q = (x & 0x000000ff000000ff) | (join(c, a) & 0xff000000ff000000);
  return mix(p * q ^ (p | q));
}
IDIOM(padding_masked, 2) {
  Vector<u8, 3> three = __builtin_bit_cast(Vector<u8, 4>, a).zwx;
  u32 padded;
  __builtin_memcpy(&padded, &three, sizeof padded);
  return padded & 0xffffff;
}

IDIOM(saturate_signed, 1) {
  return u16(clamp(a, -32768, 32767)) | clamp(b, -32768, 32767) * 65536u;
}
IDIOM(saturate_twice, 1) { return u16(clamp(a, -32768, 32767)) * 0x10001u; }
IDIOM(saturate_unsigned, 1) { return atMost(a, 65535) | atMost(b, 65535) << 16; }
IDIOM(saturate_off_by_one, Unbounded) {
  return u16(clamp(a, -32767, 32767)) | clamp(b, -32768, 32767) * 65536u;
}
IDIOM(saturate_mixed, Unbounded) { return atMost(a, 65535) | clamp(b, -32768, 32767) * 65536u; }
IDIOM(saturate_to_unsigned, Unbounded) {
  return clamp(a, 0, 65535) | u32(clamp(b, 0, 65535)) << 16;
}

// Look-ups.
IDIOM(lookup_array, 4) {
  u32 words[] = {a, b}, r = 0;
  for (int i = 0; i < 4; ++i)
    r |= u32(reinterpret_cast<u8 *>(words)[c >> 4 * i & 7]) << 8 * i;
  return r;
}
IDIOM(lookup_shift, 2) {
  return eachByte(c, c, [=](u32 i, u32) { return join(a, b) >> 8 * (i & 7); });
}
IDIOM(lookup_vector, 2) {
  auto table = __builtin_bit_cast(Vector<u8, 8>, join(a, b));
  return eachByte(c, c, [=](u32 i, u32) { return table[i & 7]; });
}
IDIOM(lookup_one_word, 2) {
  return eachByte(c, c, [=](u32 i, u32) { return a >> 8 * (i & 3); });
}
IDIOM(lookup_constants, 4) {
  return eachByte(a, a, [](u32 i, u32) {
    const u8 table[] = {0, 1, 2, 3, 4, 6, 8, 200};
    return table[i >> 4 & 7];
  });
}
IDIOM(lookup_single, 3) { return u8(join(a, b) >> 8 * (c & 7)); }
IDIOM(lookup_with_gap, Unbounded) {
  return u8(join(a, b) >> (c & 56)) | u8(join(a, b) >> (c >> 8 & 56)) << 16;
}
IDIOM(lookup_two_tables, Unbounded) {
  return u8(join(a, b) >> (c & 56)) | u8(join(b, a) >> (c >> 8 & 56)) << 8;
}
IDIOM(lookup_unaligned, Unbounded) {
  return u8(join(a, b) >> (c & 60)) | u8(join(a, b) >> (c >> 8 & 60)) << 8;
}
IDIOM(lookup_rewritten, Unbounded) {
  u32 words[] = {a, b};
  u8 *table = reinterpret_cast<u8 *>(words);
  u32 first = table[c & 7];
  if (c & 8)
    table[c >> 4 & 7] = c >> 24;
  return first | table[c >> 8 & 7] << 8 | u32(i8(table[c >> 12 & 7])) << 16;
}

// Reversals.
IDIOM(reverse_halves, 2) { return reverseEach<u16>(a); }
IDIOM(reverse_bytes, 2) { return reverseEach<u8>(a); }
IDIOM(reverse_two_bytes, 3) { return reverseEach<u8>(u16(a)); }
IDIOM(reverse_four_halves, 5) { return mix(reverseEach<u16>(join(a, b))); }
IDIOM(reverse_eight_bytes, 5) { return mix(reverseEach<u8>(join(a, b))); }
IDIOM(ladder_of_three, 2) {
  return swapGroups(swapGroups(swapGroups(a, 1, 0x55555555), 2, 0x33333333), 4, 0x0f0f0f0f);
}
IDIOM(ladder_of_four, 2) {
  a = swapGroups(swapGroups(a, 8, 0x00ff00ff), 4, 0x0f0f0f0f);
  return swapGroups(swapGroups(a, 2, 0x33333333), 1, 0x55555555);
}
IDIOM(ladder_of_two, 6) { return swapGroups(swapGroups(a, 1, 0x55555555), 2, 0x33333333); }
IDIOM(reverse_pairs, 4) {
  return __builtin_bswap32(swapGroups(swapGroups(a, 2, 0x33333333), 4, 0x0f0f0f0f));
}
IDIOM(multiply_modulo, 2) { return (u8(a) * 0x0202020202ull & 0x010884422010ull) % 1023; }
IDIOM(multiply_twice, 2) {
  return u8((u8(a) * 0x80200802ull & 0x0884422110ull) * 0x0101010101ull >> 32);
}
IDIOM(multiply_narrow, 2) {
  return u8(((u8(a) * 0x0802u & 0x22110u) | (u8(a) * 0x8020u & 0x88440u)) * 0x10101u >> 16);
}
IDIOM(modulo_that_wraps, Unbounded) { return (a & 0x303) % 15 + ((a & 3) | (b & 3) << 6) % 15; }

template <class Sum, class Input, class Count> INLINE Sum shiftLoop(Sum r, Input x, Count n) {
  for (Count i = 0; i < n; ++i, x >>= 1)
    r = r << 1 | (x & 1);
  return r;
}
IDIOM(loop_short, 4) { return shiftLoop(0u, a, b & 31); }
IDIOM(loop_to_32, 12) { return shiftLoop(0u, a, atMost(b & 63, 32)); }
IDIOM(loop_long, 12) { return shiftLoop(0u, a, b & 127); }
IDIOM(loop_signed, 14) { return shiftLoop(0u, int(a), int(b & 127) - 9); }
IDIOM(loop_with_start, 16) { return shiftLoop(c, a, b & 127); }
IDIOM(loop_wide, 40) { return mix(shiftLoop(u64(0), join(a, c), b & 255)); }
IDIOM(loop_narrow, Unbounded) { return shiftLoop(u8(c), u16(a), u8(b & 127)); }
IDIOM(loop_placing, 10) {
  u32 r = 0, n = b & 31;
  for (u32 i = 0; i < n; ++i)
    r |= (a >> i & 1) << (n - 1 - i);
  return r;
}
IDIOM(loop_testing, 10) {
  u32 r = 0, n = b & 31;
  for (u32 i = 0; i < n; ++i)
    if (a & 1u << i)
      r |= 1u << (n - 1 - i);
  return r;
}
// The count is a size, as in an FFT. A size of each length comes from c >> (b & 31).
#define SIZED_LOOP(Name, Limit, Header)                                                            \
  IDIOM(Name, Limit) {                                                                             \
    u32 r = 0, size = c >> (b & 31);                                                               \
    Header r = r << 1 | (a & 1), a >>= 1;                                                          \
    return r;                                                                                      \
  }
SIZED_LOOP(loop_halving, 12, for (; size; size >>= 1))
SIZED_LOOP(loop_halving_first, 12, while (size >>= 1))
SIZED_LOOP(loop_halving_signed, 12, for (int m = size; m > 1; m /= 2))
SIZED_LOOP(loop_halving_to_five, Unbounded, for (; size > 5; size >>= 1))
SIZED_LOOP(loop_doubling, 12, for (u32 m = 1; m < size / 2; m *= 2))
SIZED_LOOP(loop_doubling_signed, 12, for (int m = 2; m <= int(size) >> 2; m *= 2))
SIZED_LOOP(loop_doubling_three, Unbounded, for (u32 m = 3; m < size / 4; m *= 2))
IDIOM(loop_of_another_step, Unbounded) {
  u32 r = 0;
  for (u32 n = b & 31; n--; a >>= 2)
    r = r << 1 | (a & 1);
  return r;
}
IDIOM(loop_of_two_bits, Unbounded) {
  u32 r = 0;
  bool odd = false;
  for (u32 n = b & 127; n--; odd = !odd)
    r = r << 1 | (a >> odd & 1);
  return r;
}
IDIOM(loop_with_wrapping_index, Unbounded) {
  u32 r = 0;
  unsigned _BitInt(5) index = 0;
  for (u32 n = b & 127; n--; ++index)
    r = r << 1 | (a >> index & 1);
  return r;
}

// Unpack, compute and repack.
IDIOM(bytes_max, Unbounded) {
  return eachByte(a, b, [](u32 x, u32 y) { return x > y ? x : y; });
}
IDIOM(bytes_add, Unbounded) {
  return eachByte(a, b, [](u32 x, u32 y) { return atMost(x + y, 255); });
}
IDIOM(bytes_average, Unbounded) {
  return eachByte(a, b, [](u32 x, u32 y) { return (x + y) / 2; });
}
IDIOM(bytes_multiply, Unbounded) {
  return eachByte(a, b, [](u32 x, u32 y) { return x * y; });
}
IDIOM(bytes_blend, Unbounded) {
  return eachByte(a, b, [](u32 x, u32 y) { return (x * y + 128) >> 8; });
}
IDIOM(bytes_scale, Unbounded) {
  return eachByte(a, b, [](u32 x, u32) { return u32(float(x) * 0.75f); });
}
IDIOM(bytes_in_packed_halves, 10) {
  auto widen = [](u32 x) {
    return __builtin_convertvector(__builtin_bit_cast(Vector<u8, 4>, x), Vector<u16, 4>);
  };
  return __builtin_bit_cast(u32,
                            __builtin_convertvector((widen(a) + widen(b)) >> 1, Vector<u8, 4>));
}
IDIOM(bytes_sum, Unbounded) {
  return byteOf(a, 0) + byteOf(a, 1) + byteOf(a, 2) + byteOf(a, 3) + b;
}

// Stock LLVM gets these wrong.
IDIOM(fault_sign_byte, Unbounded) {
  return u32(int(a) >> 8) >> 24 | (b & 0xff0000) >> 8 | (b >> 24) << 16 | (b & 0xff) << 24;
}
IDIOM(fault_sign_under_data, Unbounded) { return u32(int(a) >> 24) | b << 8; }
IDIOM(fault_sign_in_funnel, Unbounded) {
  return (__builtin_rotateleft32(int(a) >> 16, 8) & 0xffffff) | b << 24;
}
IDIOM(fault_short_shift, Unbounded) { return u16(short(a) >> 8) + b; }
IDIOM(fault_sign_into_float, Unbounded) {
  return __builtin_bit_cast(float, int(a) >> 16) < __builtin_bit_cast(float, b & 0x3fffffff);
}
