// LLVM's uniformity analysis, asked about a place rather than about an existing use.
#pragma once

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Instruction.h"

namespace wavefold {

/// Whether \p At lies outside a loop that computes \p V. Lanes may have left that loop in different
/// turns, each with another value.
inline bool leavesLoop(const llvm::Value *V, const llvm::Instruction &At,
                       const llvm::CycleInfo &Cycles) {
  const auto *Definition = llvm::dyn_cast<llvm::Instruction>(V);
  const llvm::Cycle *Loop = Definition ? Cycles.getCycle(Definition->getParent()) : nullptr;
  return Loop && !Loop->contains(At.getParent());
}

inline bool isUniformAt(const llvm::Value *V, const llvm::Instruction &At,
                        const llvm::UniformityInfo &Uniformity, const llvm::CycleInfo &Cycles) {
  return !Uniformity.isDivergent(V) && !leavesLoop(V, At, Cycles);
}

} // namespace wavefold
