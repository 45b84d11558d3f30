// Bit reversals: builtins, swap ladders, the multiplication trick and loops.
#include "tests/random/Generator.h"

namespace wavefold::test {
namespace {

/// Bit I of the result is bit I ^ Flip of X.
uint64_t flipped(uint64_t X, unsigned Flip) {
  uint64_t Result = 0;
  for (unsigned Bit = 0; Bit < 64; ++Bit)
    Result |= (X >> (Bit ^ Flip) & 1) << Bit;
  return Result;
}

IDIOM(reverseScalar) {
  Value X = G.word(), Y = G.word();
  unsigned Bits = G.pick({8, 16, 32, 64}), Shift = G.below(Bits);
  return {fill("u32(__builtin_bitreverse$0(u64($1) << 32 | $2) >> $3)",
               {std::to_string(Bits), Y, X, Shift}),
          MEANS((flipped(Y(T) << 32 | X(T), Bits - 1) & ~0ull >> (64 - Bits)) >> Shift)};
}

IDIOM(reverseElements) {
  Value X = G.word();
  unsigned Bits = G.pick({8, 16});
  return {
      fill(
          "{ typedef unsigned $0 V __attribute__((ext_vector_type($1))); "
          "__builtin_bit_cast(u32, __builtin_elementwise_bitreverse(__builtin_bit_cast(V, $2))); }",
          {Bits == 8 ? "char" : "short", 32 / Bits, X}),
      MEANS(flipped(X(T), Bits - 1))};
}

IDIOM(reverseLadder) {
  const unsigned Masks[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
  Value X = G.word();
  unsigned Steps = G.pick({7u, 15u, 31u, G.below(32)});
  for (unsigned Step = 0; Step < 5; ++Step)
    if (unsigned Distance = Steps & 1 << Step)
      X = G.let({fill("($0 >> $1 & $2) | ($0 & $2) << $1", {X, Distance, Masks[Step]}),
                 MEANS(flipped(X(T), Distance))});
  return X;
}

// With nine bits, or another modulus, it is no reversal.
IDIOM(reverseByMultiplying) {
  Value X = G.word();
  unsigned Mask = G.pick({255, 255, 255, 511}), Modulus = G.pick({1023, 1023, 1023, 1021});
  return {fill("u32((($0 & $1) * 0x0202020202ull & 0x010884422010ull) % $2)", {X, Mask, Modulus}),
          MEANS(((X(T) & Mask) * 0x0202020202 & 0x010884422010) % Modulus)};
}

uint32_t reversedLowBits(uint32_t X, unsigned Count) {
  uint32_t Result = 0;
  for (; Count > 0; --Count, X >>= 1)
    Result = Result << 1 | (X & 1);
  return Result;
}

// The count may be 0, or above 32.
IDIOM(reverseInLoop) {
  Value X = G.word(), Count = G.word();
  unsigned Limit = G.pick({16, 32, 40});
  return {fill("{ u32 x = $0, r = 0; for (u32 b = 0; b < $1 % $2; ++b, x >>= 1) "
               "r = r << 1 | (x & 1); r; }",
               {X, Count, Limit}),
          MEANS(reversedLowBits(X(T), Count(T) % Limit))};
}

} // namespace
} // namespace wavefold::test
