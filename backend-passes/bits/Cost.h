// How many instructions LLVM selects for an expression that moves bits.
#pragma once

#include "backend-passes/bits/Wiring.h"
#include "isa/Cost.h"
#include "lowering/Target.h"

namespace wavefold {

using assembly::Cost;

struct CostQuery {
  const Target &GPU;
  BitsOfValue BitsOf;
  llvm::function_ref<bool(const llvm::Value *)> IsUniform;
  /// Whether to count on folds that LLVM only may find. Existing code is costed with them and its
  /// replacement without, so that doubt favours leaving code alone.
  bool CountsUncertainFolds;
};

/// \p Expression lists each instruction before its operands.
Cost costOf(llvm::ArrayRef<llvm::Instruction *> Expression, const CostQuery &Query);

} // namespace wavefold
