// min-max: max(x, shuffle(x)) --> max(q, shuffle(q)), where q is x with any signalling NaN made quiet.
// LLVM would quiet both operands. machine/QuietMove.cpp shows it that the moved q needs no more.
#include "backend-passes/lanes/ShuffleCall.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

static bool quietsItsOperands(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && compat::isMinOrMaxNumber(Call->getIntrinsicID()) && !Call->hasNoNaNs();
}

void quietBeforeShuffling(RuleContext &Context) {
  for (ShuffleCall *Shuffle : shufflesOf(Context.F)) {
    Instruction *Moved = Shuffle;
    if (Shuffle->hasOneUse() && isa<BitCastInst>(Shuffle->user_back()))
      Moved = Shuffle->user_back();
    if (!Moved->getType()->isFloatTy() || !Moved->hasOneUse() ||
        !quietsItsOperands(Moved->user_back()))
      continue;
    Instruction *Step = Moved->user_back();
    Use &Own = Step->getOperandUse(Step->getOperand(0) == Moved);
    Value *Word = Shuffle->word();
    bool IsOwn = Own == Word || match(Word, m_BitCast(m_Specific(Own))) ||
                 match(Own.get(), m_BitCast(m_Specific(Word)));
    if (!IsOwn || quietsItsOperands(Own) ||
        !Context.mayRewrite(*Step, "quieting the value once, before it is shuffled"))
      continue;
    IRBuilder<> Builder(Shuffle);
    Value *Quiet = Builder.CreateUnaryIntrinsic(Intrinsic::canonicalize,
                                                Builder.CreateBitCast(Word, Moved->getType()));
    Shuffle->setWord(Builder.CreateBitCast(Quiet, Word->getType()));
    Own.set(Quiet);
  }
}

} // namespace wavefold
