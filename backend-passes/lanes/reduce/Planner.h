// Chooses the chains of steps that are worth replacing, and the program for each.
#pragma once

#include "backend-passes/lanes/Permutation.h"
#include "backend-passes/lanes/reduce/ChoiceChains.h"
#include "backend-passes/lanes/reduce/Step.h"
#include "backend-passes/lanes/reduce/WaveProgram.h"
#include "llvm/IR/Dominators.h"

namespace wavefold {

struct Reduction {
  /// Each takes the result of the one before, and only the last one's is used by anything else.
  llvm::SmallVector<const Step *, 8> Steps;
  /// For each step that is one.
  llvm::SmallVector<std::optional<LaneFlip>, 8> Flips;
  /// With the flags that all the steps have.
  Combiner Operation;
  WaveProgram Program;
  /// If not 0, the program is right only if blockDim.x is a multiple of this.
  unsigned RowMultiple = 0;
  /// If set, these are its plain steps, and it is the fallback.
  const ChoiceChain *StandsFor = nullptr;
  bool IsCertainlyFull = false;
  /// The last place at which it can be computed, in the block of its last shuffle.
  llvm::Instruction *Deadline = nullptr;
  /// Casts that take the result's low bits from an instruction before the last.
  llvm::SmallVector<llvm::Instruction *, 1> LowParts;

  /// Whether it and its fallback could be computed just before \p Place, without
  /// the results of \p Others. No shuffle moves there if it is among \p Planned.
  bool isReadyAt(const llvm::Instruction &Place, llvm::ArrayRef<const Reduction *> Others,
                 const llvm::SmallPtrSetImpl<const ShuffleCall *> &Planned,
                 const llvm::DominatorTree &Dominators) const;
};

std::vector<Reduction> planReductions(RuleContext &Context, StepFinder &Finder);
/// Only for the plain steps of those chains, each as a whole.
std::vector<Reduction> planReductions(RuleContext &Context, StepFinder &Finder,
                                      llvm::ArrayRef<ChoiceChain> Chains);

} // namespace wavefold
