// lane-range: tells the optimiser the wave size, and that mbcnt from 0 stays below it, which removes
// the bounds arithmetic in HIP's shuffles. Later it folds what the lane tables show to be constant.
#include "backend-passes/lanes/LaneTable.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

// LLVM 19 leaves this to instruction selection, so a loop from warpSize / 2 would not be unrolled.
void foldWaveSize(RuleContext &Context) {
  for (IntrinsicInst *Size : Context.callsOf(Intrinsic::amdgcn_wavefrontsize)) {
    if (Context.mayRewrite(*Size, "the wave size is " + Twine(Context.GPU.waveSize())))
      Context.replace(*Size, ConstantInt::get(Size->getType(), Context.GPU.waveSize()));
  }
}

/// lane % W --> lane
static void dropMasksOf(IntrinsicInst &Count, RuleContext &Context) {
  std::optional<ConstantRange> Bound = Count.getRange();
  for (User *U : to_vector(Count.users()))
    if (const APInt *Mask;
        Bound && match(U, m_And(m_Specific(&Count), m_LowBitMask(Mask))) &&
        Bound->getUnsignedMax().ule(*Mask) && !U->use_empty() &&
        Context.mayRewrite(*cast<Instruction>(U), "this mask changes no lane's count"))
      Context.replace(*cast<Instruction>(U), &Count);
}

void boundLaneIds(RuleContext &Context) {
  unsigned WaveSize = Context.GPU.waveSize();
  auto LowFromZero = m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>(m_Value(), m_ZeroInt());
  for (IntrinsicInst *Count :
       Context.callsOf({Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})) {
    bool IsHigh = Count->getIntrinsicID() == Intrinsic::amdgcn_mbcnt_hi;
    if (IsHigh && WaveSize == 32) {
      if (Context.mayRewrite(*Count, "a wave of 32 lanes has no upper half to count"))
        Context.replace(*Count, Count->getArgOperand(1));
    } else if (match(IsHigh ? Count->getArgOperand(1) : Count, LowFromZero)) {
      // In the upper half of a wave64, mbcnt.lo counts all 32 bits.
      ConstantRange Bound(APInt(32, 0), APInt(32, IsHigh ? WaveSize : std::min(WaveSize, 33u)));
      // LLVM 23 gives a bound of its own, which is one too high.
      if (std::optional<ConstantRange> Known = Count->getRange(); Known && Bound.contains(*Known))
        continue;
      // The remark on the whole count covers its lower half.
      if ((Count->hasOneUser() &&
           match(Count->user_back(), m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>())) ||
          Context.mayRewrite(*Count,
                             "a lane's number is below " + Twine(Bound.getUpper().getZExtValue())))
        Count->addRangeRetAttr(Bound);
    }
  }
  for (IntrinsicInst *Count :
       Context.callsOf({Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi}))
    dropMasksOf(*Count, Context);
}

void foldLaneConstants(RuleContext &Context) {
  LaneTables Tables(Context);
  // Users first, so that only the outermost value of an expression is reported.
  SmallPtrSet<const Value *, 8> Folded;
  for (Instruction *I : reverse(Tables.instructions())) {
    auto Values = Tables.values(I);
    if (!Values || !all_equal(*Values))
      continue;
    Folded.insert(I);
    if (all_of(I->users(), [&](const User *U) { return Folded.contains(U); }))
      continue;
    if (Context.mayRewrite(*I, "this is " + Twine(Values->front()) + " in every lane"))
      Context.replace(*I, ConstantInt::get(I->getType(), Values->front()));
  }
}

} // namespace wavefold
