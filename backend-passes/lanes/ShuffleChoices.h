// What to do with each shuffle, taken singly, so that no kernel gets dearer.
#pragma once

#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/LaneDemand.h"
#include "backend-passes/lanes/MovePlan.h"

namespace wavefold {

struct ShuffleChoice {
  enum Outcomes { Moved, UnknownSource, NoSequence, TooCostly } Outcome = UnknownSource;
  /// Null if the shuffle stays.
  const MovePlan *Plan = nullptr;
  /// Of the shuffle as it is, with its share of the address, and of the choice.
  Price Stock, Chosen;
};

class ShuffleChoices {
public:
  ShuffleChoices(RuleContext &Context, llvm::ArrayRef<ShuffleCall *> Shuffles,
                 const LaneTables &Tables, const LaneDemand &Demands, const FullWaves &Full);

  const ShuffleChoice &of(const ShuffleCall &Shuffle) const {
    return Choices.find(&Shuffle)->second;
  }

private:
  ShuffleChoice cheapestMoves(const ShuffleCall &Shuffle, bool IsFull) const;
  void judgeTogether(llvm::ArrayRef<ShuffleCall *> SameAddress);
  float shareOf(const llvm::Value *Address);

  RuleContext &Context;
  const LaneTables &Tables;
  const LaneDemand &Demands;
  llvm::DenseMap<const ShuffleCall *, ShuffleChoice> Choices;
  llvm::DenseMap<const llvm::Value *, float> Shares;
};

} // namespace wavefold
