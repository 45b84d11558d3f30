// Keeps every rule from changing which products LLVM fuses into sums, which would change last bits.
// LLVM fuses a product with a sum that it finds in the same block, with nothing between them.
#pragma once

#include "backend-passes/common/FinalBlocks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace wavefold {

/// If so, no optional rule may touch \p F before LLVM has finished with it: any new fact could lead
/// LLVM to merge, unroll or vectorise otherwise than stock.
bool mayFuse(const llvm::Function &F);

/// Fences stand wherever LLVM would fuse nothing now, so no rule sees a product there.
class FusionGuard {
public:
  FusionGuard(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
              const llvm::TargetMachine *Machine);
  /// Takes the fences away, except those that LLVM would now fuse across.
  void release(bool HasChanged);

  /// What \p V hides, if it is such a fence, or null.
  static llvm::Value *behindFence(const llvm::Value *V);

private:
  class Model;
  void fence(llvm::Instruction &Hidden, llvm::ArrayRef<llvm::Use *> Uses, bool IsOperand);
  void fenceOtherUses(llvm::Instruction &Carrier, FinalBlock Home, Model &Now);
  void restore();
  void keepFused(Model &Now);
  void keepTogether();
  void releaseFences(bool HasChanged);
  void preventNewFolds();

  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;
  const llvm::TargetMachine *Machine;
  /// Each fenced value, with its uses in their first order, on which some of LLVM's passes depend.
  llvm::MapVector<llvm::Value *, llvm::DenseMap<const llvm::Use *, unsigned>> UseOrders;
  llvm::SmallPtrSet<const llvm::Value *, 32> Visited;
  /// Sums, each with the number of the operand that is fused into it.
  llvm::SmallVector<std::pair<llvm::WeakVH, unsigned>> Fused;
  /// Sums, each with a product of its block that reaches it through other instructions.
  llvm::SmallVector<std::pair<llvm::WeakVH, llvm::WeakVH>> Carried;
  /// The sums and differences that stock LLVM too folds to other bits.
  llvm::SmallVector<llvm::WeakTrackingVH> StockFolds;
};

} // namespace wavefold
