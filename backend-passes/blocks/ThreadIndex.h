// Reads numbers, conditions and LDS addresses as functions of t, which is threadIdx.x.
#pragma once

#include "lowering/RuleContext.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace wavefold {

/// Scale * t + Offset
struct Linear {
  int64_t Scale = 0, Offset = 0;
};

/// It equals t < Limit, or the opposite.
struct ThreadTest {
  unsigned Limit;
  bool HoldsBelow;
};

/// Object + the sum of Shifts, each a value times a number, + At.
struct LdsAddress {
  llvm::GlobalVariable *Object = nullptr;
  llvm::SmallVector<std::pair<llvm::Value *, int64_t>, 1> Shifts;
  Linear At;

  bool hasBaseOf(const LdsAddress &Other) const;
};

/// All arrays of dynamic LDS start at one address.
bool isDynamicLds(const llvm::GlobalVariable &Object);
bool isSameLds(const llvm::GlobalVariable &A, const llvm::GlobalVariable &B);

class ThreadIndex {
public:
  /// Values that are constants here, such as a loop's counter in one turn.
  llvm::DenseMap<const llvm::Value *, llvm::Constant *> Known;

  llvm::Constant *constantOf(llvm::Value *V) const;
  /// Never negative, and without overflow for any t.
  std::optional<Linear> linear(llvm::Value *V, unsigned Depth = 0) const;
  std::optional<ThreadTest> test(llvm::Value *Condition) const;
  std::optional<LdsAddress> address(llvm::Value *Pointer) const;

  /// Only threads below this run \p Block.
  unsigned limitIn(const llvm::BasicBlock &Block, const llvm::DominatorTree &Dominators) const;

private:
  void addIndex(LdsAddress &Sum, llvm::Value *Index, int64_t Scale, unsigned Depth = 0) const;
  unsigned limitIf(llvm::Value *Condition, bool Holds, unsigned Depth = 0) const;
};

} // namespace wavefold
