// Runs a tree's code for a symbolic thread. Branches on anything but constants become choices.
#pragma once

#include "backend-passes/blocks/Tree.h"

namespace llvm {
class PostDominatorTree;
} // namespace llvm

namespace wavefold {

class TreeRun {
public:
  /// A load, with the term of its cell, or the last store to a cell, with the term of what it leaves.
  struct Access {
    LdsAddress Address;
    /// Only the threads below it get here. With IsConditional, not all of them do.
    unsigned Width;
    bool IsConditional;
    llvm::Align Alignment;
    CellTerm *Term;
  };
  struct Accesses {
    llvm::SmallVector<Access, 4> Loads, Stores;
  };

  TreeRun(BlockTree &Tree, RuleContext &Context, const BlockFlow &Flow);

  /// Runs from \p First until a barrier has ended, or the loop's turn has. Gives the next instruction, or
  /// null at code that no tree has.
  llvm::Instruction *runFrom(llvm::Instruction *First);
  size_t accessCount() const { return Current.Loads.size(); }
  /// What ran since the last call. A new step starts.
  Accesses takeStep();

  const CellTerm *termOf(llvm::Value *V);
  void define(llvm::Value &V, const CellTerm *Term);
  CellTerm *make(CellTerm Term);

  ThreadIndex Index;
  /// The barrier at which runFrom stopped.
  std::optional<BlockBarrier> Passed;

private:
  /// The threads below Width in which Condition holds, if there is one.
  struct Threads {
    unsigned Width = MaxBlockThreads;
    const CellTerm *Condition = nullptr;
  };

  const CellTerm *truth(bool Holds);
  const CellTerm *choose(const CellTerm *If, const CellTerm *Then, const CellTerm *Else);
  const CellTerm *termOf(const Threads &Some);
  Threads narrowed(Threads Some, llvm::Value *Condition, bool Holds, unsigned Depth = 0);

  bool run(llvm::Instruction &I, const Threads &In);
  bool runOnElements(llvm::Instruction &I);
  bool access(llvm::Instruction &I, const Threads &In);
  /// Runs all ways from \p Fork to where they meet, and gives that block.
  llvm::BasicBlock *runBranches(llvm::BasicBlock &Fork);

  BlockTree &Tree;
  const BlockFlow &Flow;
  const llvm::DominatorTree &Dominators;
  const llvm::PostDominatorTree &PostDominators;
  llvm::DenseMap<const llvm::Value *, const CellTerm *> Values;
  /// For the vectors that hold several cells.
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const CellTerm *, 2>> Elements;
  Accesses Current;
  unsigned Step = 0, Operations = 0;
};

} // namespace wavefold
