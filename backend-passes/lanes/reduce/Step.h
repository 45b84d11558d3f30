// Finds the steps of reductions and scans in IR: x = op(x, shuffle(x)), perhaps only in some lanes.
#pragma once

#include "backend-passes/lanes/ShuffleCall.h"
#include "backend-passes/lanes/reduce/Combiner.h"
#include "backend-passes/lanes/reduce/Pieces.h"

namespace wavefold {

struct Step {
  llvm::Instruction *Result = nullptr;
  Combiner Operation;
  /// The lane's own x, in its low bits, and the pieces of x. Input is null if the step only shuffles.
  llvm::Value *Input = nullptr;
  Pieces Own;
  /// One for each word, all with the same address.
  llvm::SmallVector<ShuffleCall *, 2> Shuffles;
  /// If set, the lanes in which it is not GuardHolds keep x.
  llvm::Value *Guard = nullptr;
  bool GuardHolds = true;

  /// LLVM mixes the last step of a sum with what is added to it afterwards.
  struct Extra {
    llvm::Value *Operand;
    bool Subtracted;
  };
  llvm::SmallVector<Extra, 1> Rest;
};

class StepFinder {
public:
  explicit StepFinder(llvm::Function &F);

  /// Each after those that it follows.
  llvm::ArrayRef<Step> steps() const { return Steps; }
  /// The step whose result \p Next takes, or null.
  const Step *before(const Step &Next);
  /// Whether \p V holds just the low bits of \p Whole.
  bool isLowPartOf(llvm::Value *V, llvm::Value *Whole);

private:
  std::optional<Step> match(llvm::Instruction &I);
  std::optional<Step> matchOperation(llvm::Instruction &I);
  std::optional<Step> matchAmongOperands(llvm::Instruction &I, const Combiner &Operation);
  std::optional<Step> matchChoice(llvm::SelectInst &Select);
  std::optional<Step> matchPair(Step Found, llvm::Value *Own, llvm::Value *Other);
  /// The pieces that \p Moved were in their source lane, and in \p Found the shuffles. May be empty.
  Pieces unshuffled(const Pieces &Moved, Step &Found);

  PieceViews Views;
  std::vector<Step> Steps;
  /// By the lowest piece of their result.
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<unsigned, 1>> ByLowestPiece;
};

} // namespace wavefold
