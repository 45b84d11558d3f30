// The table of Recipes.def, and the choice among its rows.
#pragma once

#include "backend-passes/packed/WordCode.h"

namespace wavefold {

struct Recipe {
  ByteOp Op;
  /// Whether the second operand must be one constant N in all bytes.
  bool ByConstant;
  bool (*Holds)(const ByteRange &A, const ByteRange &B, unsigned N);
  /// Null if the row leads to the recipes of another operation.
  Word (*Write)(llvm::ArrayRef<Word> In, unsigned N);
  ByteOp SameAs;
};

llvm::ArrayRef<Recipe> allRecipes();

/// The ranges of the first two operands in one byte of the word.
using OperandRanges = std::pair<ByteRange, ByteRange>;

/// The code for \p Op on each byte of the operands \p In, with the fewest vector instructions and
/// then the fewest scalar ones.
std::optional<Word> cheapestCode(WordCode &Code, ByteOp Op, llvm::ArrayRef<Word> In,
                                 llvm::ArrayRef<OperandRanges> Ranges);

} // namespace wavefold
