// Conversions as libraries write them. A template's last parameter, if it is not 0, makes a near miss.
#pragma once

#include "tests/support/MiniHip.h"

using bf16 = __bf16;
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

template <int Miss> INLINE float e4m3ByBranches(u32 code) {
  u32 exponent = code >> 3 & 15, mantissa = code & 7;
  if (exponent == 15 && mantissa == 7)
    return as<float>(0x7fc00000 + Miss);
  float size = exponent ? as<float>((exponent + 120) << 23 | mantissa << 20) : mantissa * 0x1p-9f;
  return code & 128 ? -size : size;
}

template <int Exponent, int Mantissa, int Bias> INLINE float byLdexp(u32 code) {
  int exponent = code >> Mantissa & ((1 << Exponent) - 1), mantissa = code & ((1 << Mantissa) - 1);
  float size = exponent ? __builtin_ldexpf(1 + mantissa / float(1 << Mantissa), exponent - Bias)
                        : __builtin_ldexpf(mantissa, 1 - Bias - Mantissa);
  return code >> (Exponent + Mantissa) ? -size : size;
}

template <int Miss> INLINE float e4m3Fnuz(u32 code) {
  return code == 128 + Miss ? as<float>(0xffc00000) : byLdexp<4, 3, 8>(code);
}

template <int Miss> INLINE float e5m2(u32 code) {
  if ((code & 0x7c) == 0x7c)
    return as<float>((code & 128) << 24 | (code & 3 ? 0x7fe00000 : 0x7f800000));
  return byLdexp<5, 2, 15 + Miss>(code);
}

template <int Miss> INLINE float e2m1ByTable(u32 code) {
  static constexpr float values[] = {
      0,    0.5, 1,    1.5, 2,  3,  4, 6 + Miss / 2, Miss == 1 ? 0.f : -0.f,
      -0.5, -1,  -1.5, -2,  -3, -4, -6};
  return values[code];
}

template <int Miss> INLINE float normalFloat(u32 code) {
  if (code & 8) {
    if (code & 4)
      return code & 2 ? (code & 1 ? 1.f : 0.7229f) : (code & 1 ? 0.5626f : 0.4407f);
    return code & 2 ? (code & 1 ? 0.3379f : 0.2461f) : (code & 1 ? 0.1609f : 0.0795f);
  }
  if (code & 4)
    return code & 2 ? (code & 1 ? Miss * 1e-40f : -0.091f) : (code & 1 ? -0.1847f : -0.2844f);
  return code & 2 ? (code & 1 ? -0.3949f : -0.525f) : (code & 1 ? -0.6961f : -1.f);
}

INLINE bf16 roundByCast(float x) { return bf16(x); }

template <int Miss> INLINE bf16 roundByBranches(float x) {
  u32 bits = as<u32>(x);
  if (~bits & (Miss == 1 ? 0x7f000000 : 0x7f800000))
    bits += 0x7fff - (Miss == 2) + (bits >> 16 & 1);
  else if (bits & 0xffff)
    bits |= 0x10000;
  return as<bf16>(u16(Miss == 3 ? bits >> 16 ^ (bits & 1) : bits >> 16));
}

template <int Miss> INLINE bf16 roundToOneNaN(float x) {
  u32 bits = as<u32>(x);
  if (x != x || (Miss == 1 && x > 1e38f) || (Miss == 2 && __builtin_isinf(x)))
    return as<bf16>(u16(0x7fc0));
  return as<bf16>(u16((bits + ((bits >> 16 & 1) + 0x7fff)) >> 16));
}

template <int Miss> INLINE bf16 roundAndQuiet(float x) {
  u32 bits = as<u32>(x);
  if ((bits & 0x7fffffff) > 0x7f800000 - Miss)
    return as<bf16>(u16(bits >> 16 | 64));
  return as<bf16>(u16((bits + (0x7fff + (bits >> 16 & 1))) >> 16));
}

template <class T> INLINE u32 bitsOf(T x) {
  if constexpr (sizeof x == 2)
    return as<u16>(x);
  else
    return as<u32>(x);
}
template <class T> INLINE u32 packed(T low, T high) {
  if constexpr (sizeof low == 2)
    return as<u32>(Vector<T, 2>{low, high});
  else
    return as<u32>(low) + 3 * as<u32>(high);
}
INLINE bf16 halfOf(u32 word, int which) { return as<Vector<bf16, 2>>(word)[which]; }

#define WORD(j) in[256 * (j) + threadIdx.x]
#define OUT(j) out[256 * (j) + threadIdx.x]
