// Packed code in the surroundings that random expressions lack: memory, loops and dot products.
// CASE(name, cost) computes on the thread's 16 words at `in` and `out`, on the host and on the GPU.
// The cost is a limit on vector instructions plus twice the memory ones, for all that it does.
#pragma once

using s8x4 = s8 __attribute__((ext_vector_type(4)));
using s8x16 = s8 __attribute__((ext_vector_type(16)));
constexpr unsigned Unbounded = ~0u;

INLINE u32 look_up(const u8 *table, u32 codes) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= u32(table[codes >> 8 * i & 15]) << 8 * i;
  return result;
}

INLINE int dot4(u32 a, u32 b, int sum) {
#if defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#elif defined(__HIP_DEVICE_COMPILE__) && !defined(__gfx900__)
  return __builtin_amdgcn_sdot4(a, b, sum, false);
#else
  for (int i = 0; i < 32; i += 8)
    sum += s8(a >> i) * s8(b >> i);
  return sum;
#endif
}

CASE(constant_table, 15) { out[0] = look_up(levels, in[0]); }

CASE(part_of_a_table, 15) {
  static const u8 squares[20] = {0,   1,   4,   9,   16,  25,  36, 49, 64, 81,
                                 100, 121, 144, 169, 196, 225, 0,  33, 68, 105};
  out[0] = look_up(squares + 4, in[0]);
}

CASE(index_past_sixteen, Unbounded) {
  static const u8 thirds[32] = {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4,  5,
                                5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10};
  u32 result = 0;
  for (int i = 0; i < 32; i += 8)
    result |= u32(thirds[in[0] >> i & 31]) << i;
  out[0] = result;
}

CASE(local_table, 26) {
  u8 table[16];
  __builtin_memcpy(table, in, 16);
  out[0] = look_up(table, in[4]);
  out[1] = look_up(table, in[4] >> 4);
}

CASE(local_table_changes, Unbounded) {
  u8 table[16];
  __builtin_memcpy(table, in, 16);
  u32 before = look_up(table, in[4]), during = 0;
  for (int i = 0; i < 32; i += 8) {
    during |= u32(table[in[5] >> i & 15]) << i;
    table[in[6] >> i & 15] += 1;
  }
  out[0] = before, out[1] = during, out[2] = look_up(table, in[4]);
}

CASE(table_of_indices, 14) {
  const u8 outer[8] = {255, 1, 7, 9, 255, 1, 30, 40}, inner[4] = {0x00, 0x01, 0x10, 0x11};
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= u32(outer[inner[in[0] >> i / 2 * 2 & 3] >> i % 2 * 4 & 7]) << 8 * i;
  out[0] = result;
}

CASE(separate_bytes, 20) {
  const s8 *x = reinterpret_cast<const s8 *>(in) + 1, *y = x + 8;
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= u32(u8(most(x[i], y[i]))) << 8 * i;
  out[0] = result;
}

CASE(store_between_bytes, Unbounded) {
  out[0] = in[0];
  u8 *x = reinterpret_cast<u8 *>(out);
  u32 result = 0;
  for (int i = 0; i < 4; ++i) {
    result |= u32(least(x[i] + u8(in[1] >> 8 * i), 255)) << 8 * i;
    x[in[2] >> 8 * i & 3] = 77;
  }
  out[1] = result;
}

CASE(sixteen_bytes, 34) {
  s8x16 x, y;
  __builtin_memcpy(&x, in, 16);
  __builtin_memcpy(&y, in + 4, 16);
  x = __builtin_elementwise_sub_sat(x, y);
  __builtin_memcpy(out, &x, 16);
}

CASE(round_a_loop, Unbounded) {
  s8x4 sum = {}, largest = as<s8x4>(in[1]);
#pragma nounroll
  for (u32 i = 0; i < (in[0] & 15); ++i) {
    sum = __builtin_elementwise_add_sat(sum, as<s8x4>(in[i]));
    largest = __builtin_elementwise_max(largest, sum);
  }
  out[0] = as<u32>(sum), out[1] = u8(largest.y);
}

CASE(rearranged_round_a_loop, Unbounded) {
  using u8x4 = u8 __attribute__((ext_vector_type(4)));
  u32 word = in[1];
  for (u32 i = 0; i < (in[0] & 3); ++i) {
    u8x4 x = as<u8x4>(word), y = as<u8x4>(u32(in[2 + i] != 0));
    word = as<u32>(u8x4{x.w < y.z ? x.w : y.z, u8(x.x + y.w), x.w < y.w ? x.w : y.w, x.w});
  }
  out[0] = word;
}

CASE(spread_bits, 10) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (in[0] >> (9 + i) & 1) << 8 * i;
  out[0] = result;
}

CASE(spread_pairs, 11) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (in[0] >> (8 + 2 * i) & 3) << 8 * i;
  out[0] = result;
}

CASE(signed_nibbles, 14) {
  u32 result = 0;
  for (int i = 0; i < 32; i += 8)
    result |= u32(u8(s8(in[0] >> i << 4) >> 4)) << i;
  out[0] = result;
}

CASE(scaled_dots, Unbounded) {
  out[0] = u32(dot4(in[0], in[1], 0) * s8(in[2]));
  out[1] = u32(dot4(in[0], in[0], dot4(in[1], in[1], 0))) * u32(int(in[2]) >> 8);
  out[2] = u32(dot4(in[0], in[1], 0)) * in[2];
  out[3] = u32(dot4(in[0], in[1], int(in[3]) >> 1)) * 3;
}
