// How many instructions LLVM selects for code that computes on one byte at a time.
#pragma once

#include "backend-passes/bits/BitSources.h"
#include "backend-passes/bits/Cost.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace wavefold {

/// \p Dying starts with the root, and lists each instruction before its operands. The count errs on
/// the low side, so that doubt favours leaving code alone. A load counts as two instructions.
Cost stockCostOf(llvm::ArrayRef<llvm::Instruction *> Dying, BitSources &Sources,
                 const llvm::UniformityInfo &Uniformity, const Target &GPU);

} // namespace wavefold
