// How many instructions LLVM selects for an expression that moves bits.
#pragma once

#include "backend-passes/bits/Wiring.h"
#include "lowering/Target.h"

namespace wavefold {

struct Cost {
  unsigned Vector = 0, Scalar = 0;

  unsigned total() const { return Vector + Scalar; }
  friend Cost operator+(Cost A, Cost B) { return {A.Vector + B.Vector, A.Scalar + B.Scalar}; }
  friend bool operator<(Cost A, Cost B) {
    return std::pair(A.Vector, A.Scalar) < std::pair(B.Vector, B.Scalar);
  }
};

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
