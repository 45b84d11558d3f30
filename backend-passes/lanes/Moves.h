// The hardware's ways to move a word between lanes. Moves.cpp has one table row for each.
#pragma once

#include "backend-passes/lanes/Permutation.h"
#include "lowering/WaveBuilder.h"

namespace wavefold {

struct Move;

struct MoveKind {
  llvm::StringLiteral Name;
  /// Null if every target has it.
  bool (Target::*IsAvailable)() const;
  /// The lane that \p Lane reads under a parameter, or ReadsZero, or ReadsAnything.
  int (*Source)(uint64_t Parameter, unsigned Lane);

  /// The parameters First to Last or, if Period is set, one selector for each of Period lanes.
  struct {
    unsigned First, Last, Period = 0;
  } Parameters;

  /// Every one of these gives 0 for an inactive source, but Swap, which needs a full wave.
  enum Form {
    Unmoved,
    Zero,
    DPP16,
    DPP8,
    Permlane16,
    PermlaneX16,
    ReadLane,
    Permlane64,
    Swap,
    Swizzle
  };
  Form Emitted;
  /// For DPP16: the control that the parameter is added to.
  unsigned Control = 0;

  unsigned vectorInstructions() const;
  /// Ranks moves of equal length. DPP16 folds into its consumer; others need scalar help.
  unsigned overhead() const;
};

llvm::ArrayRef<MoveKind> allMoves();

struct Move {
  const MoveKind *Kind;
  uint64_t Parameter;

  int source(unsigned Lane) const { return Kind->Source(Parameter, Lane); }
};

/// DPP16 can limit its write to some rows of 16 lanes, and to some banks of 4 lanes in each.
struct WriteMask {
  unsigned Rows = 15, Banks = 15;

  LaneMask lanes() const;
};

/// Lanes outside \p Written get \p Old. With \p IsFull, every source lane must be active.
llvm::Value *emitMove(WaveBuilder &Builder, const Move &Chosen, llvm::Value *Word, bool IsFull,
                      WriteMask Written = {}, llvm::Value *Old = nullptr);

} // namespace wavefold
