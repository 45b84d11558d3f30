// Where LLVM's uniformity analysis is not enough to read a value from just one lane.
#pragma once

#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace wavefold {

/// Whether \p At lies outside a loop that computes \p V. Lanes may have left that loop in different
/// turns, each with another value.
bool leavesLoop(const llvm::Value *V, const llvm::Instruction &At, const llvm::CycleInfo &Cycles);

/// The blocks that only some threads may reach, if threads can part at the end of those that \p Parts.
llvm::DenseSet<const llvm::BasicBlock *>
blocksRunBySome(RuleContext &Context, llvm::function_ref<bool(const llvm::BasicBlock &)> Parts);

/// The variables that only some lanes may have set, and what is computed from them in those lanes.
llvm::DenseSet<const llvm::Value *> partlySetValues(const llvm::Function &F);

/// LLVM calls those uniform too, although the other lanes hold anything.
class SureUniformity {
public:
  explicit SureUniformity(RuleContext &Context);

  bool holdsFor(const llvm::Value *V) const {
    return !compat::isDivergent(Analysis, V) && !PartlySet.contains(V);
  }
  /// Whether lanes may leave \p Block by different edges.
  bool mayDivergeAt(const llvm::BasicBlock &Block) const {
    return Analysis.hasDivergentTerminator(Block) ||
           (Block.getTerminator()->getNumSuccessors() > 1 &&
            PartlySet.contains(Block.getTerminator()));
  }

private:
  llvm::UniformityInfo &Analysis;
  llvm::DenseSet<const llvm::Value *> PartlySet;
};

} // namespace wavefold
