// Tells from the IR which rewritten functions need a trial, as a trial takes as long as the real build.
#pragma once

#include "llvm/IR/PassManager.h"

namespace wavefold {

/// A rough count of the vector instructions that \p F executes, with its loops weighted.
double divergentWork(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

struct Risk {
  Risk() = default;
  Risk(llvm::Function &Before, llvm::Function &After, llvm::FunctionAnalysisManager &Analyses);
  /// For a function that no rule has changed so far.
  static Risk fromMachineRules(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

  /// So many values are alive at once that the code may lose occupancy or spill.
  bool OfRegisters = false;
  /// The gain is so small that LLVM's choice of instructions and their order may undo it.
  bool OfCycles = false;
};

} // namespace wavefold
