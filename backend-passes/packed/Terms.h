// What one byte is: an operation on other bytes. Equal terms are one object, and each has one
// spelling, so that the four bytes of a word come out alike however LLVM has written each.
#pragma once

#include "backend-passes/bits/Wiring.h"
#include "backend-passes/packed/ByteOp.h"
#include <array>
#include <deque>
#include <map>

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace wavefold {

struct LookupTable {
  static constexpr unsigned Size = 16;

  /// Of a table that is constant or in registers. Empty for a local array.
  Bits Contents;
  llvm::AllocaInst *Local = nullptr;
  /// The first of the instructions in a row that cannot change the local array.
  llvm::Instruction *UnchangedFrom = nullptr;

  bool operator==(const LookupTable &Other) const {
    return Contents == Other.Contents && Local == Other.Local &&
           UnchangedFrom == Other.UnchangedFrom;
  }
};

using ByteBits = std::array<Bit, 8>;

/// How many low bits it takes to hold \p Byte as a signed number.
unsigned signedWidthOf(llvm::ArrayRef<Bit> Byte);

struct Term {
  ByteOp Op;
  /// Operands that the operation lacks are null.
  std::array<const Term *, 3> In;
  const LookupTable *Table;
  ByteRange Range;
  /// Where the function has this byte. A Wire always has a place.
  mutable std::optional<ByteBits> Place;
  /// A bit for each source that it reads, modulo 64.
  uint64_t Sources = 0;
  unsigned Depth = 0;

  bool isWire() const { return Op == ByteOp::Wire; }
  bool isConstant() const { return Range.isConstant(); }
  uint8_t constant() const { return Range.Unsigned.Min; }
  bool is(uint8_t Value) const { return isConstant() && constant() == Value; }
};

/// An order for commutative operands that does not depend on the byte's place in its word.
/// Constants come last.
bool comesBefore(const Term *A, const Term *B);

class Terms {
public:
  const Term *constant(int64_t Value);
  /// \p Known is what the bits alone do not show.
  const Term *wire(const ByteBits &Place, const ByteRange &Known = {});
  /// Only the low four bits of \p Index count. Entries that the table lacks are 0.
  const Term *lookup(LookupTable Table, const Term *Index);
  const Term *make(ByteOp Op, const Term *A, const Term *B, const Term *C = nullptr);
  const Term *inverse(const Term *A) { return make(ByteOp::Xor, A, constant(0xff)); }

private:
  const Term *intern(Term New);
  /// These give null if the operation stays as it is.
  const Term *withConstant(ByteOp Op, const Term *A, uint8_t Value);
  const Term *rewired(ByteOp Op, const Term *A, const Term *B);
  const Term *simplerPair(ByteOp Op, const Term *A, const Term *B);
  const Term *simplerSelect(const Term *Mask, const Term *Set, const Term *Clear);
  const Term *throughInnerTable(const LookupTable &Table, const Term *Index);
  const Term *entryOf(const LookupTable &Table, unsigned Index);

  std::deque<LookupTable> Tables;
  using Key = std::tuple<ByteOp, std::array<const Term *, 3>, const LookupTable *, ByteBits>;
  std::map<Key, Term> All;
};

} // namespace wavefold
