// The branches that choose the value of a block's phis.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace wavefold {

struct Decision {
  /// None if there are too many, or if they loop or lead elsewhere too.
  static std::optional<Decision> before(llvm::BasicBlock &Meeting,
                                        const llvm::DominatorTree &Dominators);

  /// Null for a block that does not branch.
  static llvm::Value *conditionOf(const llvm::BasicBlock &Block);

  /// The last block on the way to Meeting, or null if \p ValueOf gives null for a condition.
  llvm::BasicBlock *follow(llvm::function_ref<llvm::ConstantInt *(llvm::Value *)> ValueOf) const;

  llvm::BasicBlock *Fork, *Meeting;
  /// From Fork to before Meeting.
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
};

/// Erases \p Unused and all that only they need, with the branches that then choose nothing. It joins the
/// blocks, as the code generator would.
void eraseWithIdleDecisions(llvm::Function &F, llvm::ArrayRef<llvm::Instruction *> Unused);

} // namespace wavefold
