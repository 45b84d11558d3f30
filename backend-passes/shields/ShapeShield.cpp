// shape-shield: LLVM concludes too much from reqd_work_group_size. This hides the values concerned.
#include "lowering/OpaqueCopy.h"
#include "lowering/WaveBuilder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// LLVM calls x & Mask uniform whenever the mask clears the lane bits, even if the mask diverges.
void hideMaskedIds(RuleContext &Context) {
  if (!BlockShape::required(Context.F))
    return;
  const DataLayout &Layout = Context.F.getDataLayout();
  for (IntrinsicInst *X : Context.callsOf(Intrinsic::amdgcn_workitem_id_x))
    for (Use &U : make_early_inc_range(X->uses())) {
      auto *And = cast<Instruction>(U.getUser());
      Value *Mask;
      if (!match(And, m_c_And(m_Specific(X), m_Value(Mask))) || isa<Constant>(Mask) ||
          computeKnownBits(Mask, Layout).countMinTrailingZeros() < Context.GPU.waveSizeLog2())
        continue;
      U.set(opaqueCopy(X, And));
      Context.mended(*And);
    }
}

/// LLVM takes rows to be whole: it calls y and x / W uniform, and turns the lane id into x % W.
void hideIdsOfPartialRows(RuleContext &Context) {
  std::optional<BlockShape> Required = BlockShape::required(Context.F);
  if (!Required || !Required->MayBePartial || Required->isOneDimensional() ||
      !isPowerOf2_32(Required->Size[0]))
    return;
  for (IntrinsicInst *Id : Context.callsOf(WorkItemIds)) {
    if (all_of(Id->users(), isOwnAssembly))
      continue;
    Instruction *Hidden = opaqueCopy(Id, Id->getNextNode());
    Id->replaceUsesWithIf(Hidden, [](Use &U) { return !isOwnAssembly(U.getUser()); });
    Context.mended(*Id);
  }
  for (IntrinsicInst *Count : Context.callsOf(Intrinsic::amdgcn_mbcnt_lo))
    if (Value *Mask = Count->getArgOperand(0); match(Mask, m_AllOnes())) {
      Count->setArgOperand(0, opaqueCopy(Mask, Count, /*InSGPR=*/true));
      Context.mended(*Count);
    }
}

/// Only a launch is bound by the size. In a called function LLVM would trust it for every caller, and
/// replace mbcnt with a work-item id that the callers do not pass.
void dropShapeOfCallee(RuleContext &Context) {
  if (isKernel(Context.F) || !BlockShape::required(Context.F))
    return;
  Context.F.setMetadata("reqd_work_group_size", nullptr);
  Context.mended(Context.F.front().front());
}

} // namespace wavefold
