// Byte gathers, packs, shifts and narrow arithmetic.
#include "tests/random/Generator.h"

#include <algorithm>

namespace wavefold::test {
namespace {

/// Byte Index of X, in one of its spellings.
Value unsignedByte(Generator &G, const Value &X, unsigned Index) {
  const char *Pattern = G.pick({"$0 >> $1 & 0xff", "u32((unsigned char)($0 >> $1))",
                                "$0 << (24 - $1) >> 24", "u32(int($0) >> $1) & 0xff"});
  return {fill(Pattern, {X, Index * 8}), MEANS(X(T) >> Index * 8 & 0xff)};
}

/// A byte of a sign-extended part of X, which may be a copy of a sign bit.
Value signedByte(Generator &G, const Value &X, unsigned Index) {
  unsigned Shift = 8 * G.below(4), Taken = 8 * Index;
  Value Extended = G.pick<Value>(
      {{fill("u32(int($0) >> $1)", {X, Shift}), MEANS(uint32_t(int32_t(X(T)) >> Shift))},
       {fill("u32(short($0 >> $1))", {X, Shift}), MEANS(uint32_t(int16_t(X(T) >> Shift)))},
       {fill("u32((signed char)($0 >> $1))", {X, Shift}), MEANS(uint32_t(int8_t(X(T) >> Shift)))}});
  return {fill("$0 >> $1 & 0xff", {Extended, Taken}), MEANS(Extended(T) >> Taken & 0xff)};
}

Value gathered(Generator &G, bool Signed) {
  std::vector<Value> Words = {G.word(), G.word()};
  while (Words.size() < 4 && G.oneIn(4))
    Words.push_back(G.word());
  const char *Join = G.pick({"|", "|", "+", "^"});
  Value Result = {"0u", MEANS(0)};
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    if (G.oneIn(8))
      continue;
    const Value &From = Words[G.below(Words.size())];
    Value Byte = (Signed && G.oneIn(2) ? signedByte : unsignedByte)(G, From, G.below(4));
    Result = {fill("$0 $1 ($2 << $3)", {Result, Join, Byte, Shift}),
              MEANS(Result(T) | Byte(T) << Shift)};
  }
  return Result;
}

/// A byte or half of X, extended to 32 bits, or a signed byte extended to 16 bits only.
Value narrowed(Generator &G) {
  Value X = G.word();
  unsigned Byte = 8 * G.below(4), Half = 16 * G.below(2);
  return G.pick<Value>(
      {X,
       {fill("$0 >> $1 & 0xff", {X, Byte}), MEANS(uint8_t(X(T) >> Byte))},
       {fill("$0 >> $1 & 0xffff", {X, Half}), MEANS(uint16_t(X(T) >> Half))},
       {fill("u32((signed char)($0 >> $1))", {X, Byte}), MEANS(uint32_t(int8_t(X(T) >> Byte)))},
       {fill("u32(short($0 >> $1))", {X, Half}), MEANS(uint32_t(int16_t(X(T) >> Half)))},
       {fill("u32((unsigned short)(short($0) >> 8))", {X}), MEANS(uint16_t(int16_t(X(T)) >> 8))}});
}

Value operation(Generator &G, const Value &X, const Value &Y) {
  return G.pick<Value>({{fill("$0 + $1", {X, Y}), MEANS(uint32_t(X(T) + Y(T)))},
                        {fill("$0 - $1", {X, Y}), MEANS(uint32_t(X(T) - Y(T)))},
                        {fill("$0 * $1", {X, Y}), MEANS(uint32_t(X(T) * Y(T)))},
                        {fill("$0 ^ $1", {X, Y}), MEANS(X(T) ^ Y(T))},
                        {fill("$0 < $1 ? $0 : $1", {X, Y}), MEANS(std::min(X(T), Y(T)))},
                        {fill("int($0) > int($1) ? $0 : $1", {X, Y}),
                         MEANS(int32_t(X(T)) > int32_t(Y(T)) ? X(T) : Y(T))}});
}

IDIOM(bytesGather) { return gathered(G, false); }
IDIOM(bytesGatherSigned) { return gathered(G, true); }
IDIOM(bytesNarrowOperands) { return operation(G, narrowed(G), narrowed(G)); }

// Unpack, compute and repack, as code on uchar4 and short2 does.
IDIOM(bytesElementwise) {
  Value X = G.word(), Y = G.word(), Result = {"0u", MEANS(0)};
  unsigned Bits = G.pick({8, 16}), Mask = (1 << Bits) - 1;
  for (unsigned Shift = 0; Shift < 32; Shift += Bits) {
    auto Element = [&](const Value &Word) {
      return Value{fill("$0 >> $1 & $2", {Word, Shift, Mask}), MEANS(Word(T) >> Shift & Mask)};
    };
    Value Computed = operation(G, Element(X), Element(Y));
    Result = G.let({fill("$0 | ($1 & $2) << $3", {Result, Computed, Mask, Shift}),
                    MEANS(Result(T) | (Computed(T) & Mask) << Shift)});
  }
  return Result;
}

// A uchar4 or ushort2 whose elements are zero, copied or computed, from any element.
IDIOM(bytesInVector) {
  Value X = G.word(), Y = G.word(), Result = {"", MEANS(0)};
  unsigned Bits = G.pick({8, 8, 16}), Mask = (1 << Bits) - 1;
  std::string Type = Bits == 8 ? "unsigned char" : "unsigned short";
  auto Element = [&](const Value &Word) {
    unsigned Index = G.below(32 / Bits);
    return Value{fill("u32(as<Vector>(u32($0))[$1])", {Word, Index}),
                 MEANS(Word(T) >> Index * Bits & Mask)};
  };
  for (unsigned Shift = 0; Shift < 32; Shift += Bits) {
    Value Copied = Element(X), Computed = operation(G, Copied, Element(Y));
    Value Next = G.pick<Value>({{"0u", MEANS(0)}, Copied, Computed, Computed});
    Result = {Result.Text + fill("($0)$1", {Type, Next}) + ", ",
              MEANS(Result(T) | (Next(T) & Mask) << Shift)};
  }
  return G.let({fill("{ using Vector = $0 __attribute__((vector_size(4))); as<u32>(Vector{$1}); }",
                     {Type, Result}),
                Result.Of});
}

// The usual pack of two halves, and neighbours with another mask or shift.
IDIOM(bytesPack) {
  Value Low = G.word(), High = G.word();
  unsigned Mask = G.oneIn(4) ? G.pick({0xffu, 0x7fffu, 0x1ffffu, ~0u}) : 0xffff;
  unsigned Shift = G.oneIn(4) ? G.pick({8, 15, 17}) : 16;
  Value Masked = G.let({fill("$0 & $1", {Low, Mask}), MEANS(Low(T) & Mask)});
  if (G.oneIn(5))
    G.storeIf(G.idCondition(), Masked);
  return G.pick<Value>(
      {{fill("$0 | $1 << $2", {Masked, High, Shift}), MEANS(Masked(T) | High(T) << Shift)},
       {fill("($1 << $2) + $0", {Masked, High, Shift}), MEANS(Masked(T) + (High(T) << Shift))},
       {fill("$0 | ($1 & 0xffff0000)", {Masked, High}), MEANS(Masked(T) | High(T) >> 16 << 16)},
       {fill("$0 >> 16 | $1 << $2", {Low, High, Shift}), MEANS(Low(T) >> 16 | High(T) << Shift)},
       {fill("$0 >> 16 | $1 >> 16 << 16", {Low, High}),
        MEANS(Low(T) >> 16 | High(T) >> 16 << 16)}});
}

IDIOM(bytesClampAndPack) {
  int Least = G.pick({-32768, -32768, 0, -32767}), Most = Least == 0 ? 65535 : 32767;
  bool Unsigned = Least == 0 && G.oneIn(2);
  auto Clamped = [&](const Value &Word) {
    Value X = G.let({fill("int($0) >> 14", {Word}), MEANS(int32_t(Word(T)) >> 14)});
    if (Unsigned)
      return Value{fill("$0 < 65535 ? $0 : 65535", {X}), MEANS(std::min<uint32_t>(X(T), 65535))};
    return Value{fill("u32(int($0) < $1 ? $1 : int($0) > $2 ? $2 : int($0))",
                      {X, std::to_string(Least), std::to_string(Most)}),
                 MEANS(uint32_t(std::clamp(int32_t(X(T)), Least, Most)))};
  };
  Value Low = Clamped(G.word()), High = Clamped(G.word());
  return {fill("($0 & 0xffff) | $1 << 16", {Low, High}), MEANS((Low(T) & 0xffff) | High(T) << 16)};
}

// A run-time index into eight bytes, as in __byte_perm and 4-bit dequantisers.
IDIOM(bytesLookUp) {
  Value Low = G.word(), High = G.word(), Indices = G.word(), Result = {"0u", MEANS(0)};
  const char *Pattern =
      G.pick({"{ u32 table[] = {$0, $1}; u32(((unsigned char *)table)[$2 >> $3 & 7]); }",
              "u32((u64($1) << 32 | $0) >> ($2 >> $3 & 7) * 8) & 0xff"});
  for (unsigned Index = 0, Count = G.pick({1, 4}); Index < Count; ++Index) {
    Value Byte =
        G.let({fill(Pattern, {Low, High, Indices, 4 * Index}),
               MEANS(uint8_t((High(T) << 32 | Low(T)) >> (Indices(T) >> 4 * Index & 7) * 8))});
    Result = {fill("$0 | $1 << $2", {Result, Byte, 8 * Index}),
              MEANS(Result(T) | Byte(T) << 8 * Index)};
  }
  return Result;
}

IDIOM(bytesShiftAndMask) {
  Value X = G.word(), Y = G.word();
  unsigned Shift = G.oneIn(2) ? 8 + 8 * G.below(3) : 1 + G.below(31);
  unsigned Mask = G.pick({G.bits(), 0x00ff00ffu, 0xffff00u, (1u << Shift) - 1});
  unsigned Spread = G.pick({0x01010101, 0x00010001, 0x0101, 0x01010102});
  return G.pick<Value>(
      {{fill("$0 >> $2 | $1 << (32 - $2)", {X, Y, Shift}), MEANS((Y(T) << 32 | X(T)) >> Shift)},
       {fill("$0 << $1 | $0 >> (32 - $1)", {X, Shift}),
        MEANS(X(T) << Shift | X(T) >> (32 - Shift))},
       {fill("($0 & $2) | ($1 & ~$2)", {X, Y, Mask}), MEANS((X(T) & Mask) | (Y(T) & ~Mask))},
       {fill("($0 & $2) << $1 | ($0 >> $1 & $2)", {X, Shift, Mask}),
        MEANS((X(T) & Mask) << Shift | (X(T) >> Shift & Mask))},
       {fill("u32(int($0) >> $1 % 32) & $2", {X, Y, Mask}),
        MEANS(int32_t(X(T)) >> Y(T) % 32 & Mask)},
       {fill("($0 & 0xff) * $1", {X, Spread}), MEANS((X(T) & 0xff) * Spread)},
       {fill("__builtin_bswap32($0)", {X}), MEANS(llvm::byteswap(uint32_t(X(T))))}});
}

} // namespace
} // namespace wavefold::test
