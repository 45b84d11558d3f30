// Finds the cheapest sequence of hardware moves that equals a permutation.
#pragma once

#include "backend-passes/lanes/Moves.h"
#include "backend-passes/lanes/Price.h"

namespace wavefold {

/// Past this, a word is better sent through LDS.
inline constexpr unsigned MaxVectorInstructions = 4;

/// Layers of moves, each covering some lanes of those below it. Every move reads the original
/// word: one that read another's result would pass through a third lane, which may be inactive.
struct MovePlan {
  struct Layer {
    Move Chosen;
    LaneMask Lanes;
    /// Set if the move limits its own write; otherwise a select merges it.
    std::optional<WriteMask> Written;
  };
  /// From the bottom, which writes all lanes.
  llvm::SmallVector<Layer, 4> Layers;
  unsigned Cost = 0;

  /// The cost of a select on a constant lane mask.
  static constexpr unsigned SelectCost = 11;

  /// Null if there is none. Plans are kept for as long as the process runs. \p MaySwap only
  /// if the wave is full: what a permlane swap writes in any other is in dispute.
  static const MovePlan *find(const Permutation &Wanted, const Target &GPU, bool MaySwap);
  static const MovePlan *findSwizzle(const Permutation &Wanted, const Target &GPU);

  bool isOnly(MoveKind::Form Form) const {
    return Layers.size() == 1 && Layers.front().Chosen.Kind->Emitted == Form;
  }
  bool has(MoveKind::Form Form) const {
    return any_of(Layers, [&](const Layer &L) { return L.Chosen.Kind->Emitted == Form; });
  }
  bool swaps() const { return has(MoveKind::Swap); }
  /// \p Folds if the result's one user can read another lane, or an SGPR, itself.
  Price price(bool Folds, bool IsFull = false) const;

  /// What the plan does, derived from its moves alone.
  Permutation performs() const;
  /// With \p IsFull, every source lane must be active.
  llvm::Value *emit(WaveBuilder &Builder, llvm::Value *Word, bool IsFull) const;
  std::string describe() const;
};

} // namespace wavefold
