// What the code after a tree needs of it.
#pragma once

#include "backend-passes/blocks/Tree.h"

namespace wavefold {

struct Aftermath {
  /// For a tree whose last steps the threads below \p Lanes do alone.
  Aftermath(const BlockTree &Tree, RuleContext &Context, const BlockFlow &Flow, unsigned Lanes);

  /// For each array: no cell from this one on is read before its next write.
  llvm::SmallVector<unsigned, 2> LiveCells;
  /// Set if the kernel ends with `if (t < EpilogueThreads) Epilogue`, so that other waves can leave.
  llvm::BasicBlock *Epilogue = nullptr;
  unsigned EpilogueThreads = 0;
  /// Its loads of cell 0 by thread 0, which can have the value from a register. Each with its array.
  llvm::SmallVector<std::pair<llvm::LoadInst *, unsigned>, 2> Forwarded;
  /// No thread from this one on uses a result that comes from cells.
  unsigned ResultThreads = 0;
  /// Who may touch the arrays before the next barrier.
  bool IsTouchedInWave = false, IsTouchedByOtherWaves = false;

private:
  void findEpilogue(const BlockTree &Tree, unsigned Lanes);
};

} // namespace wavefold
