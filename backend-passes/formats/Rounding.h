// Recognises the roundings of a float to bfloat16 that libraries write with integers and branches.
#pragma once

#include "backend-passes/formats/ValueTable.h"

namespace wavefold {

/// For all but NaNs, Result has the upper half of Bits + 0x7fff + (Bits >> 16 & 1).
struct WrittenRounding {
  llvm::Instruction *Result;
  /// A float, or a word with its bits.
  llvm::Value *Input;
  /// Whether that half is in the result's upper half, and nothing reads the lower. If not, it is all of it.
  bool StaysHigh;
  /// The result for a NaN, which follows from Input without branches.
  llvm::Value *ForNaN;
  /// False if that equals the plain rounding for every NaN that Input can be.
  bool NeedsCare;

  static std::optional<WrittenRounding> of(llvm::Instruction &I, ValueTables &Tables);
};

/// As x * 1 is, after which a signalling NaN would stay one.
bool mayBeFoldedAway(const llvm::Instruction &Arithmetic);
/// Whether \p X is no NaN, or else a quiet one whose lower half is 0. Rounding needs no care for those.
bool needsNoCareForNaN(Element X);

} // namespace wavefold
