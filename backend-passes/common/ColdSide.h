// Marks the side of a branch that stands for stock's code, and that the usual launch skips.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace wavefold {

/// The report and the trial count apart the builder's block, and all that only it leads to.
void markColdSide(llvm::IRBuilderBase &Builder);

/// Splits the builder's block with `if (IsRare)`, and leaves the builder in that branch.
void enterColdSide(llvm::IRBuilderBase &Builder, llvm::Value *IsRare);

} // namespace wavefold
