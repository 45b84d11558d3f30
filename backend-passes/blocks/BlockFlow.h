// What all threads of a block have in common. LLVM's uniformity speaks of one wave only.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

class BlockFlow {
public:
  /// For a kernel.
  explicit BlockFlow(RuleContext &Context);

  bool isSameInAllThreads(const llvm::Value *V) const { return !Varying.contains(V); }
  /// Whether all threads of a block run \p Block together, or none does.
  bool isRunByAll(const llvm::BasicBlock &Block) const { return !RunBySome.contains(&Block); }

private:
  llvm::DenseSet<const llvm::Value *> Varying;
  llvm::DenseSet<const llvm::BasicBlock *> RunBySome;
};

} // namespace wavefold
