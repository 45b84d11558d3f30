// What it gains to have made some values uniform.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace wavefold {

/// For a connected group of instructions that were divergent and are now uniform.
struct ScalarGain {
  unsigned Loads = 0;
  unsigned Branches = 0;
  /// Vector instructions that become scalar ones.
  unsigned Arithmetic = 0;
  /// Values that vector code reads, for which it may need a move back.
  unsigned Crossings = 0;

  void add(const llvm::Instruction &I, llvm::UniformityInfo &After);
  bool pays() const;
  std::string describe() const;
};

} // namespace wavefold
