// The shield for mbcnt's second operand. InstCombine gives the count a range from that operand's, and
// then adds the operand to the range again. So it does not get to see the operand.
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr StringLiteral HiddenBaseAttribute = "wavefold-count-base";
/// On a count whose remark has been given.
constexpr StringLiteral KnownBaseMetadata = "wavefold.base";

void hideCountBases(RuleContext &Context) {
  if (Context.When == Stage::AfterInstCombine) {
    for (Instruction &I : instructions(Context.F))
      if (auto *Copy = dyn_cast<CallInst>(&I); Copy && Copy->hasFnAttr(HiddenBaseAttribute))
        Context.replace(I, Copy->getArgOperand(0));
    return;
  }
  for (IntrinsicInst *Count :
       Context.callsOf({Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})) {
    // A range that starts at 0 does no harm.
    Value *Base = Count->getArgOperand(1);
    if (match(Base, m_CombineOr(m_Zero(), m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>())))
      continue;
    CallInst *Copy = opaqueCopy(Base, Count);
    Copy->addFnAttr(Attribute::get(Copy->getContext(), HiddenBaseAttribute));
    Count->setArgOperand(1, Copy);
    Context.markChanged();
    if (isa<Constant>(Base) && !Count->hasMetadata(KnownBaseMetadata)) {
      Count->setMetadata(KnownBaseMetadata, MDNode::get(Copy->getContext(), {}));
      Context.mended(*Count);
    }
  }
}

} // namespace wavefold
