// A maximum that is written with comparisons, as `a > b ? a : b` and __hmax are, depends on the order
// of its operands only where one is a NaN or -0. If no lane holds such a value, it is a plain maximum.
#pragma once

#include "backend-passes/lanes/ShuffleCall.h"
#include "lowering/WaveBuilder.h"

namespace wavefold {

/// Steps x = choose(x, shuffle(x)) on halves or floats.
class ChoiceChain {
public:
  static std::vector<ChoiceChain> findAll(llvm::Function &F);

  /// Puts the same steps with plain maxima or minima in its place. The chain itself stays, as a fallback.
  void insertPlainSteps();
  /// Undoes that.
  void restore(RuleContext &Context);

  /// All ones if the plain steps give the chain's result in this wave, and otherwise 0.
  llvm::Value *allOnesIfPlain(WaveBuilder &Builder) const;

  llvm::Instruction *Result = nullptr;
  /// One for each shuffle.
  llvm::SmallVector<llvm::Instruction *, 6> PlainSteps;

private:
  friend class ChainReader;
  /// Holds the first x in its low bits. It follows a replacement, as it may be another chain's result.
  llvm::WeakTrackingVH Start;
  llvm::Type *Number = nullptr;
  bool TakesLeast = false;
  llvm::SmallVector<ShuffleCall *, 6> Shuffles;
  llvm::Instruction *PlainInput = nullptr, *PlainResult = nullptr;
};

} // namespace wavefold
