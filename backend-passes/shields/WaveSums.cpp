// The shield for the builtins that sum a wave. LLVM folds such a sum of a constant to that
// constant, so the operand stays hidden until the optimiser is done.
//   wave_sum(constant) --> constant * active lanes
#include "lowering/OpaqueCopy.h"
#include "lowering/WaveBuilder.h"

using namespace llvm;

namespace wavefold {

static void hideWaveSums(RuleContext &Context) {
  for (IntrinsicInst *Sum : Context.callsOf(compat::IntegerWaveSums))
    if (!isOwnAssembly(Sum->getArgOperand(0))) {
      Sum->setArgOperand(0, opaqueCopy(Sum->getArgOperand(0), Sum));
      Context.markChanged();
    }
}

void keepWaveSums(RuleContext &Context) {
  if (Context.When == Stage::Start)
    return hideWaveSums(Context);
  for (IntrinsicInst *Sum : Context.callsOf(compat::IntegerWaveSums)) {
    if (Value *Hidden = Sum->getArgOperand(0); isOwnAssembly(Hidden)) {
      Sum->setArgOperand(0, cast<CallInst>(Hidden)->getArgOperand(0));
      Context.eraseIfUnused(Hidden);
      Context.markChanged();
    }
    auto *Addend = dyn_cast<Constant>(Sum->getArgOperand(0));
    if (!Addend)
      continue;
    WaveBuilder Builder(Context, Sum);
    Value *Lanes = Builder.CreateZExtOrTrunc(
        Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Builder.ballot(Builder.getTrue())),
        Sum->getType());
    auto [Add, Subtract, Xor] = compat::IntegerWaveSums;
    if (Sum->getIntrinsicID() == Xor)
      Lanes = Builder.CreateAnd(Lanes, 1);
    else if (Sum->getIntrinsicID() == Subtract)
      Lanes = Builder.CreateNeg(Lanes);
    Context.mended(*Sum);
    Context.replace(*Sum, Builder.CreateMul(Lanes, Addend));
  }
}

} // namespace wavefold
