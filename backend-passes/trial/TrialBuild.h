// Generates code for functions on trial. Only the code generator knows their registers and their order.
#pragma once

#include "isa/Estimate.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace wavefold {

struct TrialFigures {
  /// Vector + 2 * (LDS + memory) instructions that a full wave runs, weighted by their loops.
  double Cost = 0;
  assembly::Estimate Cycles;
  /// In waves. 0 where the code generator gives no number.
  uint64_t Occupancy = 0;
  uint64_t Vgprs = 0, ScratchBytes = 0, LdsBytes = 0;
};

/// What it takes to build versions of a function, and try them.
struct Workshop {
  llvm::FunctionAnalysisManager &Analyses;
  /// The real compile's, so that a trial has all its options.
  llvm::TargetMachine &Machine;
  /// Takes one body through the stages that are on trial.
  llvm::function_ref<void(llvm::Function &)> Finish;

  /// The functions lie in one module, which stays as it is. All figures are 0 if they do not compile.
  std::vector<TrialFigures> buildOnTrial(llvm::ArrayRef<llvm::Function *> Functions) const;
};

} // namespace wavefold
