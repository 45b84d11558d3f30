// Finds the cheapest sequence of hardware moves that equals a permutation.
#pragma once

#include "backend-passes/lanes/Moves.h"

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

  static std::optional<MovePlan> find(const Permutation &Wanted, const Target &GPU);

  /// What the plan does, derived from its moves alone.
  Permutation performs() const;
  llvm::Value *emit(WaveBuilder &Builder, llvm::Value *Word) const;
  std::string describe() const;
};

} // namespace wavefold
