// exec-mask: every way to read exec or to vote becomes a ballot at the wave's width, which both
// instruction selectors handle, followed by a truncation, a shift or an extension.
#include "lowering/Compat.h"
#include "lowering/WaveBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// Takes the casts of \p Old along, which nothing else folds at -O0.
static void replaceWithZero(RuleContext &Context, Instruction &Old) {
  for (User *U : to_vector(Old.users()))
    if (isa<TruncInst, ZExtInst>(U))
      replaceWithZero(Context, *cast<Instruction>(U));
  Context.replace(Old, Constant::getNullValue(Old.getType()));
}

/// Replaces \p Old with bits \p FirstLane and up of ballot(Condition).
static void replaceWithBallot(RuleContext &Context, IntrinsicInst &Old, Value *Condition,
                              unsigned FirstLane = 0) {
  unsigned WaveSize = Context.GPU.waveSize();
  if (FirstLane >= WaveSize) {
    Context.rewritten(Old, "the high half of a wave32 mask is 0");
    return replaceWithZero(Context, Old);
  }
  for (User *U : to_vector(Old.users()))
    if (const APInt *Shift;
        match(U, m_LShr(m_Specific(&Old), m_APInt(Shift))) && Shift->uge(WaveSize))
      replaceWithZero(Context, *cast<Instruction>(U));

  SmallVector<OperandBundleDef> Convergence;
  Old.getOperandBundlesAsDefs(Convergence);
  WaveBuilder Builder(Context, &Old);
  Value *Mask = Builder.ballot(Condition, Convergence);
  if (FirstLane)
    Mask = Builder.CreateLShr(Mask, FirstLane);
  Context.rewritten(Old, "reading the mask with a " + Twine(WaveSize) + "-bit ballot");
  Context.replace(Old, Builder.CreateZExtOrTrunc(Mask, Old.getType()));
}

static void lowerCompare(RuleContext &Context, IntrinsicInst &Call) {
  auto Predicate =
      static_cast<CmpInst::Predicate>(cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue());
  Value *Left = Call.getArgOperand(0), *Right = Call.getArgOperand(1);
  bool IsValid = Left->getType()->isIntegerTy() ? CmpInst::isIntPredicate(Predicate)
                                                : CmpInst::isFPPredicate(Predicate);
  if (!IsValid || Left->getType()->isVectorTy())
    return Context.missed(Call, "the predicate does not fit the operands");
  replaceWithBallot(Context, Call, IRBuilder<>(&Call).CreateCmp(Predicate, Left, Right));
}

void lowerExecMask(RuleContext &Context) {
  std::optional<bool> WritesExec;
  for (IntrinsicInst *Call : Context.callsOf({Intrinsic::amdgcn_ballot, compat::IntegerCompare,
                                              compat::FloatCompare, Intrinsic::read_register})) {
    if (!Call->getType()->isIntegerTy())
      continue;
    if (Call->getIntrinsicID() == Intrinsic::amdgcn_ballot) {
      if (!Call->getType()->isIntegerTy(Context.GPU.waveSize()))
        replaceWithBallot(Context, *Call, Call->getArgOperand(0));
      continue;
    }
    if (Call->getIntrinsicID() != Intrinsic::read_register) {
      lowerCompare(Context, *Call);
      continue;
    }
    StringRef Register = registerName(*Call);
    if (Register != "exec" &&
        (!is_contained({"exec_lo", "exec_hi"}, Register) || !Call->getType()->isIntegerTy(32)))
      continue;
    // A register read keeps its place among such writes; a ballot would not.
    if (!WritesExec)
      WritesExec = Context.mayWriteExec();
    if (*WritesExec)
      Context.missed(*Call, "the function writes exec itself");
    else
      replaceWithBallot(Context, *Call, ConstantInt::getTrue(Call->getContext()),
                        Register == "exec_hi" ? 32 : 0);
  }
}

// ballot(true) --> icmp(0 == 0), whose result GlobalISel does give a register class.
void compareForExec(RuleContext &Context) {
  for (IntrinsicInst *Ballot : Context.callsOf(Intrinsic::amdgcn_ballot)) {
    if (!match(Ballot->getArgOperand(0), m_One()) || none_of(Ballot->users(), IsaPred<PHINode>))
      continue;
    IRBuilder<> Builder(Ballot);
    Value *Zero = Builder.getInt32(0), *Equal = Builder.getInt32(CmpInst::ICMP_EQ);
    Context.replace(*Ballot, Builder.CreateIntrinsic(Ballot->getType(), compat::IntegerCompare,
                                                     {Zero, Zero, Equal}));
  }
}

} // namespace wavefold
