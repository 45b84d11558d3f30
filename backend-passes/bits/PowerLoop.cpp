#include "backend-passes/bits/PowerLoop.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

std::optional<PowerLoop> PowerLoop::of(const Loop &L) {
  BasicBlock *Body = L.getHeader();
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test)
    return std::nullopt;
  Value *Tested = Test->getOperand(0), *Bound = Test->getOperand(1);
  CmpInst::Predicate GoesOn = Body->getTerminator()->getSuccessor(0) == Body
                                  ? Test->getPredicate()
                                  : Test->getInversePredicate();
  if (L.isLoopInvariant(Tested)) {
    std::swap(Tested, Bound);
    GoesOn = CmpInst::getSwappedPredicate(GoesOn);
  }
  if (!Bound->getType()->isIntegerTy() || !L.isLoopInvariant(Bound))
    return std::nullopt;

  for (PHINode &Counter : Body->phis()) {
    Value *Start = Counter.getIncomingValueForBlock(L.getLoopPredecessor());
    Value *Next = Counter.getIncomingValueForBlock(Body);
    const APInt *Number = nullptr;
    // It halves while it is at least 2^k. A negative one that keeps its sign does so for ever.
    if ((Tested == &Counter || Tested == Next) &&
        match(Next, m_Shr(m_Specific(&Counter), m_One())) && match(Bound, m_APInt(Number))) {
      ConstantRange Range = ConstantRange::makeExactICmpRegion(GoesOn, *Number);
      if (!Range.getUpper().isZero() || !Range.getLower().isPowerOf2())
        return std::nullopt;
      unsigned Exponent = Range.getLower().logBase2() + (Tested == Next);
      return Exponent ? std::optional(PowerLoop(Start, Exponent - 1)) : std::nullopt;
    }
    // It doubles while it is below the bound. If it passes its first test and then overflows, the
    // bound is positive, and 0 stays below that for ever.
    if (Tested == Next && match(Next, m_Shl(m_Specific(&Counter), m_One())) &&
        match(Start, m_Power2(Number)) && Number->countl_zero() >= 2 &&
        (ICmpInst::isLT(GoesOn) || ICmpInst::isLE(GoesOn)))
      return PowerLoop(Bound, Number->logBase2(), GoesOn);
  }
  return std::nullopt;
}

Value *PowerLoop::lastTurn(IRBuilder<> &Builder) const {
  Value *Top = Size, *One = ConstantInt::get(Size->getType(), 1);
  if (Below) {
    Top = Builder.CreateBinaryIntrinsic(
        CmpInst::isSigned(*Below) ? Intrinsic::smax : Intrinsic::umax, Top, One);
    if (ICmpInst::isLT(*Below))
      Top = Builder.CreateSub(Top, One);
  }
  Top = Builder.CreateOr(Builder.CreateLShr(Top, Shift), One);
  return Builder.CreateSub(ConstantInt::get(Size->getType(), maxTurns() - 1),
                           Builder.CreateBinaryIntrinsic(Intrinsic::ctlz, Top, Builder.getTrue()));
}

} // namespace wavefold
