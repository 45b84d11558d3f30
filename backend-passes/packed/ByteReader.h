// Which operation on which source bytes each byte of a value is.
#pragma once

#include "backend-passes/bits/BitSources.h"
#include "backend-passes/packed/ByteSum.h"
#include "backend-passes/packed/Tables.h"

namespace llvm {
class ICmpInst;
class IntrinsicInst;
} // namespace llvm

namespace wavefold {

/// Reads one expression, so the places of its terms are in values that the expression uses. It
/// draws nothing from nsw and the like: a term is what the instructions give when they wrap.
class ByteReader {
public:
  ByteReader(BitSources &Sources, TableRanges &Ranges) : Sources(Sources), Ranges(Ranges) {}

  Terms Pool;

  /// The eight bits of \p V from \p Start, which may lie outside it, where they are 0.
  const Term *byteOf(llvm::Value *V, int Start);
  /// Whether a constant held bits that nothing can stand for. Then no term may be used.
  bool metUnknownBits() const { return MetUnknownBits; }

private:
  /// A scalar, or an element of a vector.
  struct Element {
    llvm::Value *Of;
    unsigned Index;

    unsigned width() const;
    Element operand(unsigned Number) const;
  };
  /// A sum, cut off at two limits.
  struct Clamped {
    ByteSum Sum;
    Interval Limits;
  };

  Bits definedBitsOf(llvm::Value *V);

  // A null term or an empty sum means that the value is a source.
  const Term *joinFields(const ByteBits &Place);
  /// Bits outside the element may be anything.
  const Term *computedByte(Element E, int Start);
  const Term *byteIn(Element E, int Start);
  const Term *fieldOf(Element E, int Start, uint8_t Wanted);
  const Term *lookupOf(Element E);
  const Term *lookupByShift(Element E);
  const Term *maskOf(Element E);
  const Term *comparisonOf(const llvm::ICmpInst &Compare, Element E);

  /// The element modulo 2^width.
  ByteSum sumOf(Element E);
  /// Its exact value.
  ByteSum valueOf(Element E, bool Signed);
  ByteSum sumOfBytes(Element E, bool Signed);
  std::optional<ByteSum> arithmeticOf(Element E);
  std::optional<ByteSum> sumOfInstruction(Element E);
  std::optional<ByteSum> sumOfIntrinsic(const llvm::IntrinsicInst &Call, Element E);
  std::optional<ByteSum> sumOfMinMax(const llvm::IntrinsicInst &Call, Element E);
  std::optional<Clamped> clampOf(Element E, unsigned Nesting);

  /// Calls \p Read unless the expression has grown too deep or too large.
  template <class Function> auto bounded(Function Read) -> decltype(Read()) {
    if (Depth == MaxDepth || Steps == MaxSteps)
      return {};
    ++Depth, ++Steps;
    auto Result = Read();
    --Depth;
    return Result;
  }

  static constexpr unsigned MaxDepth = 48, MaxSteps = 2048;

  BitSources &Sources;
  TableRanges &Ranges;
  llvm::DenseMap<std::tuple<llvm::Value *, unsigned, int>, const Term *> Computed;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, std::optional<ByteSum>> Sums;
  unsigned Depth = 0, Steps = 0;
  bool MetUnknownBits = false;
};

} // namespace wavefold
