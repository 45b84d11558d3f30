// Code that is right only if every lane is active: where that is certain, and how to test it.
#pragma once

#include "lowering/WaveBuilder.h"

namespace wavefold {

class FullWaves {
public:
  explicit FullWaves(RuleContext &Context);

  /// Whether all lanes are active in \p Block, in every launch.
  bool areCertainIn(const llvm::BasicBlock &Block) const {
    return StartFull && !MayBePartial.contains(&Block);
  }

private:
  bool StartFull;
  llvm::DenseSet<const llvm::BasicBlock *> MayBePartial;
};

bool isFullWaveTest(const llvm::Instruction &I);
/// Whether \p U is one of the words between which a FullWaveTest chooses for each lane.
bool isChoiceOfLaneWord(const llvm::Use &U);

/// Chooses at run time between words that are right in a full wave, and a fallback for each.
class FullWaveTest {
public:
  /// The choice, and whatever recompute() makes, goes before \p Place. Each test in a block has its own
  /// \p Number.
  FullWaveTest(RuleContext &Context, llvm::Instruction &Place, unsigned Number = 0)
      : Context(Context), Place(Place), Number(Number) {}

  struct Words {
    llvm::SmallVector<llvm::Value *, 4> Fast, Slow;
    bool InSGPRs = false;
  };
  /// The fast words are right if each aligned group of \p Lanes is all active or all inactive. If there
  /// is an \p Expected, which is all ones or 0, it must be all ones too.
  llvm::SmallVector<llvm::Value *, 4> choose(const Words &Given, unsigned Lanes,
                                             llvm::Value *Expected = nullptr);

  /// \p V again, for the fallback alone, in a form that no pass shares or hoists.
  llvm::Value *recompute(llvm::Value *V);
  /// Whether recompute() needs only values that \p IsAvailable takes.
  static bool canRecompute(llvm::Value *V, llvm::function_ref<bool(llvm::Value *)> IsAvailable,
                           unsigned Depth = 0);
  /// A copy of \p V that no other test shares.
  llvm::Value *pinned(llvm::Value *V, llvm::Instruction *Before, bool InSGPR) const;

private:
  RuleContext &Context;
  llvm::Instruction &Place;
  unsigned Number;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Recomputed;
};

} // namespace wavefold
