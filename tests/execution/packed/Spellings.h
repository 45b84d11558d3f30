// Each operation as a function of one byte and of a word, and the ways to get at a word's bytes.
#pragma once

#include "tests/support/MiniHip.h"

#define TABLE static __device__ const
#include "tests/execution/packed/Bytes.h"

using u8x4 = u8 __attribute__((ext_vector_type(4)));
using s8x4 = s8 __attribute__((ext_vector_type(4)));
using s32x4 = int __attribute__((ext_vector_type(4)));

template <class Vector> INLINE s32x4 wide(Vector v) { return __builtin_convertvector(v, s32x4); }
INLINE u8x4 narrow(s32x4 v) { return __builtin_convertvector(v, u8x4); }

#define OPERATION(Name, Type, OfBytes, OfVectors)                                                  \
  INLINE u8 Name(Type first, Type second, Type third) {                                            \
    int x = first, y = second, z = third;                                                          \
    return OfBytes;                                                                                \
  }                                                                                                \
  INLINE u32 Name##_vector(u32 first, u32 second, u32 third) {                                     \
    auto x = as<Type##x4>(first), y = as<Type##x4>(second), z = as<Type##x4>(third);               \
    return as<u32>(OfVectors);                                                                     \
  }
#include "tests/execution/packed/Operations.def"

union Overlay {
  u32 word;
  u8 bytes[4];
};

INLINE u8 get_shifts(u32 word, int i) { return word >> 8 * i; }
INLINE void put_shifts(u32 &word, int i, u8 byte) { word |= u32(byte) << 8 * i; }

INLINE u8 get_union(u32 word, int i) { return Overlay{word}.bytes[i]; }
INLINE void put_union(u32 &word, int i, u8 byte) { reinterpret_cast<u8 *>(&word)[i] = byte; }

INLINE u8 get_elements(u32 word, int i) { return as<u8x4>(word)[i]; }
INLINE void put_elements(u32 &word, int i, u8 byte) {
  u8x4 all = as<u8x4>(word);
  all[i] = byte;
  word = as<u32>(all);
}
