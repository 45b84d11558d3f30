#include "backend-passes/blocks/BlockFlow.h"

#include "backend-passes/common/Uniformity.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

/// Whether two waves may get different results from the same operands.
static bool mayDifferBetweenWaves(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isVolatile() || I.isAtomic();
  Intrinsic::ID Id = Call->getIntrinsicID();
  if (is_contained(BlockIds, Id) ||
      is_contained({Intrinsic::amdgcn_dispatch_ptr, Intrinsic::amdgcn_implicitarg_ptr,
                    Intrinsic::amdgcn_kernarg_segment_ptr},
                   Id))
    return false;
  return !Id || Call->isConvergent() || Call->arg_empty() || !Call->doesNotAccessMemory();
}

BlockFlow::BlockFlow(RuleContext &Context) {
  const SureUniformity InWave(Context);
  SmallVector<const Instruction *> Pending;
  auto Mark = [&](const Instruction &I) {
    if (Varying.insert(&I).second)
      Pending.push_back(&I);
  };
  for (const Instruction &I : instructions(Context.F))
    if (I.isTerminator()
            ? InWave.mayDivergeAt(*I.getParent())
            : !I.getType()->isVoidTy() && (!InWave.holdsFor(&I) || mayDifferBetweenWaves(I)))
      Mark(I);
  df_iterator_default_set<const BasicBlock *> AfterWavesPart;
  while (!Pending.empty()) {
    const Instruction &I = *Pending.pop_back_val();
    for (const User *U : I.users())
      Mark(*cast<Instruction>(U));
    // LLVM has followed the branches that part the lanes of a wave, but not this one.
    if (I.isTerminator() && !InWave.mayDivergeAt(*I.getParent()))
      for (const BasicBlock *Later : depth_first_ext(I.getParent(), AfterWavesPart))
        for_each(Later->phis(), Mark);
  }

  RunBySome = blocksRunBySome(
      Context, [&](const BasicBlock &Block) { return Varying.contains(Block.getTerminator()); });
}

} // namespace wavefold
