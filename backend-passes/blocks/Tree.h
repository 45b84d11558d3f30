// The cell terms of a tree through LDS: after each step, which term over the cells before it does
// cell t of each array hold? Thread t writes only cell t.
#pragma once

#include "backend-passes/blocks/Barrier.h"
#include "backend-passes/blocks/BlockFlow.h"
#include "backend-passes/blocks/ThreadIndex.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <deque>

namespace llvm {
class Loop;
} // namespace llvm

namespace wavefold {

/// A value in thread t.
struct CellTerm {
  enum Kinds {
    Outside,   ///< Source, a constant or a value from before the tree.
    Thread,    ///< Index, as a function of t.
    Below,     ///< t < Index.Offset
    Cell,      ///< Cell t + Index.Offset of Array, as the step found it.
    Carried,   ///< The loop's variable Source. From the second turn on, its operand defines it.
    Operation, ///< The instruction Source on other operands, which may be elements of its own.
    Choice,    ///< A select, which needs only the operand that it picks.
  } Kind;
  llvm::Type *Of;
  llvm::Value *Source = nullptr;
  llvm::SmallVector<const CellTerm *, 3> Operands = {};
  Linear Index = {};
  unsigned Array = 0, Step = 0;
  /// Whether a Cell or a Carried is in it.
  bool IsStateful = false;
};

struct TreeArray {
  /// Of cell t.
  LdsAddress Address;
  llvm::Type *Element;
  llvm::Align Alignment;
};

struct TreeStep {
  /// The threads below Width may write, after reading their own cells and those Distance above.
  unsigned Width = 0, Distance = 0;
  /// For each array. Null if the step leaves it alone.
  llvm::SmallVector<const CellTerm *, 2> Written;
  /// The loop's variables at the step's start.
  llvm::SmallVector<const CellTerm *, 1> Carried;

  unsigned extent() const { return Width + Distance; }
};

struct BlockTree {
  llvm::SmallVector<TreeArray, 2> Arrays;
  llvm::SmallVector<TreeStep, 10> Steps;
  /// The values that later code uses, each with its term at the end.
  llvm::MapVector<llvm::Instruction *, const CellTerm *> Results;
  /// Whether a thread needs more than cells and its own number, so that no other can act for it.
  bool KeepsRegisters = false;
  unsigned OperationsInStep = 0;

  /// One of its barriers, which are all alike.
  BlockBarrier Barrier;
  /// Its code: a loop, or else what follows the barrier Opening, up to and with Closing.
  llvm::Loop *Rolled = nullptr;
  BlockBarrier Opening, Closing;
  llvm::SetVector<llvm::Instruction *> Code;
  /// If set, the loop starts from this at run time, and step i is the turn for FirstCount >> i.
  llvm::Value *Count = nullptr;
  unsigned FirstCount = 0;

  std::deque<CellTerm> Terms;

  llvm::Instruction &firstAfter() const;
};

/// Who does which steps.
struct TreePlan {
  /// The height of a column of cells, and how many lanes the tree needs.
  unsigned Lanes, Span;
  /// The first wave does the steps from FirstAlone on. From FirstInWave on they read only its cells.
  unsigned FirstAlone, FirstInWave;
  /// The last step at which a count that is known only at run time may start.
  unsigned LastStart;
};

/// Each gives the tree, or null, or null and in \p Refusal why what looks like a tree cannot be read.
std::unique_ptr<BlockTree> readUnrolledTree(RuleContext &Context, const BlockFlow &Flow,
                                            const BlockBarrier &Opening, llvm::StringRef &Refusal);
std::unique_ptr<BlockTree> readRolledTree(RuleContext &Context, const BlockFlow &Flow,
                                          llvm::Loop &Rolled, llvm::StringRef &Refusal);

} // namespace wavefold
