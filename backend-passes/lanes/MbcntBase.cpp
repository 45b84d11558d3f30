// mbcnt-base: mbcnt(mask, 0) + value --> mbcnt(mask, value), if nothing else uses the count.
#include "lowering/RuleContext.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

void foldIntoMbcntBase(RuleContext &Context) {
  SmallPtrSet<const Value *, 8> Done;
  for (IntrinsicInst *Low : Context.callsOf(Intrinsic::amdgcn_mbcnt_lo)) {
    if (!match(Low->getArgOperand(1), m_ZeroInt()) || !Low->hasOneUse())
      continue;
    Instruction *Count = Low;
    Value *HighMask = nullptr, *Added;
    if (match(Low->user_back(), m_OneUse(m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>(m_Value(HighMask),
                                                                                 m_Specific(Low)))))
      Count = Low->user_back();
    Instruction *Sum = Count->user_back();
    // The sum may lie in a loop that the count is outside of.
    if (Sum->getParent() != Low->getParent() ||
        !match(Sum, m_CombineOr(m_c_Add(m_Specific(Count), m_Value(Added)),
                                m_c_DisjointOr(m_Specific(Count), m_Value(Added)))) ||
        !Done.insert(Sum).second)
      continue;

    IRBuilder<> Builder(Sum);
    Value *Total = Builder.CreateCall(Low->getCalledFunction(), {Low->getArgOperand(0), Added});
    if (Count != Low)
      Total =
          Builder.CreateIntrinsic(Sum->getType(), Intrinsic::amdgcn_mbcnt_hi, {HighMask, Total});
    if (Context.mayRewrite(*Sum, "letting mbcnt do the addition"))
      Context.replace(*Sum, Total);
  }
}

} // namespace wavefold
