// __syncthreads in IR: a barrier between two fences of the block's scope.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

struct BlockBarrier {
  llvm::FenceInst *Release;
  llvm::IntrinsicInst *Call;
  llvm::FenceInst *Acquire;

  /// The barrier that \p I is one of the three parts of.
  static std::optional<BlockBarrier> around(llvm::Instruction &I);

  bool ordersAsMuchAs(const BlockBarrier &Other) const;
  /// Inserts another like it.
  void repeat(llvm::IRBuilderBase &Builder) const;
};

} // namespace wavefold
