// What one instruction does to the bits of its operands, if it only moves them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Constant;
class Instruction;
class Type;
class Value;
} // namespace llvm

namespace wavefold {

/// A constant, or one bit of a numbered source.
class Bit {
public:
  enum Kind : uint32_t {
    Zero,
    One,
    Any,     ///< Poison, or padding: any value will do.
    Unknown, ///< Nothing is known, and no other bit is sure to equal it.
  };
  static constexpr unsigned MaxWidth = 256;

  constexpr Bit(Kind Which = Unknown) : Code(Which) {}
  Bit(unsigned Source, unsigned Index) : Code((Source + 1) * MaxWidth + Index) {
    assert(Index < MaxWidth && "this would be a bit of the next source");
  }

  bool hasSource() const { return Code >= MaxWidth; }
  bool isConstant() const { return Code <= Any; }
  unsigned source() const { return Code / MaxWidth - 1; }
  unsigned index() const { return Code % MaxWidth; }

  /// Whether this bit can stand where \p Wanted is asked for.
  bool satisfies(Bit Wanted) const { return Wanted == Any || (*this == Wanted && Code != Unknown); }

  friend bool operator==(Bit A, Bit B) { return A.Code == B.Code; }
  friend bool operator!=(Bit A, Bit B) { return A.Code != B.Code; }
  friend bool operator<(Bit A, Bit B) { return A.Code < B.Code; }

private:
  uint32_t Code;
};

/// From the lowest bit of the first element upwards.
using Bits = llvm::SmallVector<Bit, 32>;
using BitsOfValue = llvm::function_ref<Bits(llvm::Value *)>;

/// 0 unless this is an integer, or a vector of them, of at most Bit::MaxWidth bits.
unsigned trackedWidth(const llvm::Type *Ty);

bool satisfies(llvm::ArrayRef<Bit> Actual, llvm::ArrayRef<Bit> Wanted);

/// The 32 bits from \p Start, or as many as there are.
inline llvm::ArrayRef<Bit> wordAt(llvm::ArrayRef<Bit> All, unsigned Start) {
  return All.drop_front(Start).take_front(32);
}

Bits bitsOfConstant(const llvm::Constant &C);

/// The bits of \p I. If one of them depends on several bits of its operands, that one is unknown,
/// or there is no result.
std::optional<Bits> wire(const llvm::Instruction &I, BitsOfValue BitsOf);

/// LLVM turns x % 2^k * a + x / 2^k * b into x * a + (x >> k) * (b - a * 2^k), in which bits do
/// carry. This is the second product of such a sum, or null.
llvm::Instruction *quotientProductIn(const llvm::Instruction &Sum);

/// Selector bytes of v_perm_b32. 0 to 3 take a byte of its second operand, 4 to 7 of its first.
enum PermSelector : unsigned {
  /// This and the next three repeat the top bit of byte 1, 3, 5 and 7.
  PermFirstSign = 8,
  PermZero = 12,
  PermOnes = 255,
};

} // namespace wavefold
