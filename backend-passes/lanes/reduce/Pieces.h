// Sees a value as pieces of 16 bits, through the casts and shifts with which HIP takes a value apart
// for a shuffle and puts it together again.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace wavefold {

inline constexpr unsigned PieceBits = 16;

struct Piece {
  /// Null for zeros.
  llvm::Value *Of = nullptr;
  unsigned Index = 0;
  /// Copies of that piece's top bit, rather than the piece.
  bool IsSign = false;

  bool isZero() const { return !Of; }
  Piece sign() const { return {Of, Index, Of != nullptr}; }
  bool operator==(const Piece &Other) const {
    return Of == Other.Of && Index == Other.Index && IsSign == Other.IsSign;
  }
  bool operator!=(const Piece &Other) const { return !(*this == Other); }
};

/// From the lowest. Empty for a value that has not 16, 32 or 64 bits.
using Pieces = llvm::SmallVector<Piece, 4>;

class PieceViews {
public:
  /// With \p ReordersFloats, a product counts as the same value whether or not it is rounded.
  explicit PieceViews(bool ReordersFloats) : ReordersFloats(ReordersFloats) {}

  Pieces of(llvm::Value *V, unsigned Depth = 0);
  /// The pieces of A | B, if no piece of the result needs both.
  static Pieces joined(Pieces A, const Pieces &B);

private:
  Pieces compute(llvm::Instruction &I, Pieces Own, unsigned Depth);

  bool ReordersFloats;
  llvm::DenseMap<const llvm::Value *, Pieces> Known;
};

} // namespace wavefold
