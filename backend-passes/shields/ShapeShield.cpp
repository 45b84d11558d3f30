// shape-shield: LLVM concludes too much from reqd_work_group_size. This hides the values concerned.
#include "backend-passes/Faults.h"
#include "backend-passes/shields/Shields.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/WaveBuilder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// LLVM calls x & Mask uniform whenever the mask clears the lane bits, even if the mask diverges.
static void shieldVariableMasks(RuleContext &Context) {
  const DataLayout &Layout = Context.F.getDataLayout();
  for (IntrinsicInst *X : Context.callsOf(Intrinsic::amdgcn_workitem_id_x))
    for (Use &U : make_early_inc_range(X->uses())) {
      auto *And = cast<Instruction>(U.getUser());
      Value *Mask;
      if (!match(And, m_c_And(m_Specific(X), m_Value(Mask))) || isa<Constant>(Mask) ||
          computeKnownBits(Mask, Layout).countMinTrailingZeros() < Context.GPU.waveSizeLog2())
        continue;
      U.set(opaqueCopy(X, And));
      Context.rewritten(*And, "keeping a masked work-item id per lane");
    }
}

/// LLVM takes rows to be whole: it calls y and x / W uniform, and turns the lane id into x % W.
static void shieldPartialRows(RuleContext &Context) {
  for (IntrinsicInst *Id : Context.callsOf(WorkItemIds)) {
    if (all_of(Id->users(), isOwnAssembly))
      continue;
    Instruction *Hidden = opaqueCopy(Id, Id->getNextNode());
    Id->replaceUsesWithIf(Hidden, [](Use &U) { return !isOwnAssembly(U.getUser()); });
    Context.rewritten(*Id, "keeping a work-item id per lane, as blocks may be partial");
  }
  for (IntrinsicInst *Count : Context.callsOf(Intrinsic::amdgcn_mbcnt_lo))
    if (Value *Mask = Count->getArgOperand(0); match(Mask, m_AllOnes())) {
      Count->setArgOperand(0, opaqueCopy(Mask, Count, /*InSGPR=*/true));
      Context.rewritten(*Count, "keeping mbcnt, as blocks may be partial");
    }
}

void shieldShape(RuleContext &Context) {
  std::optional<BlockShape> Required = BlockShape::required(Context.F);
  if (!Required)
    return;
  // Only a launch is bound by it. In a called function LLVM would trust it for every caller, and
  // replace mbcnt with a work-item id that the callers do not pass.
  if (!isKernel(Context.F)) {
    Context.F.setMetadata("reqd_work_group_size", nullptr);
    return Context.markChanged();
  }
  if (hasFault(Fault::PartialRows) && Required->MayBePartial && !Required->isOneDimensional() &&
      isPowerOf2_32(Required->Size[0]))
    shieldPartialRows(Context);
  else
    shieldVariableMasks(Context);
}

} // namespace wavefold
