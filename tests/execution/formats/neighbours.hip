#include "tests/execution/formats/Spellings.h"
#define REAL(j) as<float>(WORD(j))

/// Its test for NaNs ends the block.
INLINE void roundFour(u32 *out, const u32 *in, float first) {
  Vector<bf16, 4> rounded = {bf16(first), bf16(REAL(4)), bf16(REAL(5)), bf16(REAL(6))};
  ((u64 *)out)[512 + threadIdx.x] = as<u64>(rounded);
}

KERNEL(product_fuses_after_branch) {
  float product = REAL(1) * REAL(2);
  roundFour(out, in, product);
  OUT(0) = as<u32>(product + REAL(7));
}

KERNEL(negated_product_fuses_after_branch) {
  float product = REAL(1) * REAL(2);
  roundFour(out, in, product);
  OUT(1) = as<u32>(-product);
  OUT(0) = as<u32>(-product - REAL(7));
}

KERNEL(widened_product_fuses_after_branch) {
  f16 product = f16(REAL(1)) * f16(REAL(2));
  roundFour(out, in, product);
  OUT(0) = as<u32>(float(product) + REAL(7));
}

// LLVM puts branches around some atomics, and fuses nothing across those.
#define ACROSS(Name, ...)                                                                          \
  KERNEL(Name) {                                                                                   \
    float product = REAL(1) * REAL(2), other = REAL(2) * REAL(3), late = REAL(1) * REAL(3);        \
    OUT(1) = as<u32>(product) ^ as<u32>(-other);                                                   \
    __VA_ARGS__;                                                                                   \
    OUT(0) = as<u32>(product + REAL(7));                                                           \
    OUT(2) = as<u32>(-other - REAL(7));                                                            \
    OUT(3) = as<u32>(late + REAL(7));                                                              \
  }
#define ACROSS_ATOMIC(Name, Address, Value)                                                        \
  ACROSS(Name, __atomic_fetch_add(Address, Value, __ATOMIC_RELAXED))                               \
  ACROSS(Name##_and_branch, __atomic_fetch_add(Address, Value, __ATOMIC_RELAXED),                  \
         roundFour(out, in, product))

ACROSS_ATOMIC(across_one_address, out + 1536, WORD(3))
ACROSS_ATOMIC(across_one_value, out + 1536, 1)
ACROSS_ATOMIC(across_volatile, (volatile u32 *)out + 1536, WORD(3))
ACROSS_ATOMIC(across_own_addresses, out + 1536 + threadIdx.x, WORD(3))
ACROSS_ATOMIC(across_own_floats, (float *)out + 1536 + threadIdx.x, REAL(3))
ACROSS_ATOMIC(across_own_shorts, (u16 *)out + 3072 + threadIdx.x, u16(WORD(3)))

KERNEL(nan_gives_a_whole_word) {
  u32 bits = WORD(0);
  OUT(0) = REAL(0) != REAL(0) ? ~0u : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

KERNEL(compares_128_bits) {
  __int128 product = __int128(as<u64>(Vector<u32, 2>{WORD(0), WORD(1)})) * long(int(WORD(2)));
  OUT(0) = as<u32>(product < -5 ? 1.f : 2.f);
}
