// The block in which instruction selection will find each instruction. Before that, LLVM puts
// branches around some atomics, and sinks each value towards its users.
#pragma once

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class DominatorTree;
class LoopInfo;
class TargetMachine;
} // namespace llvm

namespace wavefold {

/// One of today's blocks, and the number of its piece.
using FinalBlock = std::pair<llvm::BasicBlock *, unsigned>;

class FinalBlocks {
public:
  /// Only \p Machine knows which atomics become loops. It may be null.
  FinalBlocks(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
              const llvm::TargetMachine *Machine);

  FinalBlock of(llvm::Instruction &I) const;

private:
  FinalBlock endOf(llvm::BasicBlock &Block) const;
  FinalBlock sinkingPlace(llvm::Instruction &I) const;

  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  /// The instructions that are not in the first piece of their own block.
  llvm::DenseMap<const llvm::Instruction *, FinalBlock> Moved;
};

} // namespace wavefold
