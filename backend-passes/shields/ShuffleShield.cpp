// shuffle-shield: LLVM replaces a shuffle of a constant with that constant, although an inactive
// source reads as 0, and a shuffle from a constant lane with v_readlane, although ds_bpermute may
// not reach that lane. block-size and lane-range make more values constant, so this hides the
// operands from when those rules run until LLVM is done.
#include "backend-passes/lanes/LaneRules.h"
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr StringLiteral HiddenAttribute = "wavefold-hidden";

static bool isHidden(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->hasFnAttr(HiddenAttribute);
}

/// Stock LLVM folds these too, and the user's code may count on that.
static bool isPlainlyUniform(Value *V, const Function &F) {
  return isa<Constant>(V) || (isa<Argument>(V) && isKernel(F)) ||
         match(V, m_CombineOr(m_Intrinsic<Intrinsic::amdgcn_readfirstlane>(),
                              m_Intrinsic<Intrinsic::amdgcn_readlane>()));
}

static bool mayGainConstants(const RuleContext &Context) {
  // The linker may inline the function into another file's kernel.
  if (Context.F.hasFnAttribute(LinkTimeAttribute))
    return true;
  return (isEnabled(Rule::BlockSize, Context.F) || isEnabled(Rule::LaneRange, Context.F)) &&
         (Context.Shape.saysAnything() || !Context.callsOf(Intrinsic::amdgcn_mbcnt_lo).empty());
}

void hideShuffleOperands(RuleContext &Context) {
  if (!compat::FoldsUniformShuffles || Context.F.hasOptNone())
    return;
  SmallVector<IntrinsicInst *> Shuffles = Context.callsOf(Intrinsic::amdgcn_ds_bpermute);
  if (Shuffles.empty() || !mayGainConstants(Context))
    return;
  // Each copy counts against LLVM's limit for unrolling, so the address stays in sight wherever
  // the rule `shuffle` would make the same v_readlane.
  bool ShowsAddress =
      Context.GPU.bpermuteSpan() == Context.GPU.waveSize() && isEnabled(Rule::Shuffle, Context.F);
  for (IntrinsicInst *Shuffle : Shuffles)
    for (Use &Operand : drop_begin(Shuffle->args(), ShowsAddress)) {
      if (isHidden(Operand) || isPlainlyUniform(Operand, Context.F))
        continue;
      CallInst *Hidden = opaqueCopy(Operand, Shuffle);
      Hidden->addFnAttr(Attribute::get(Hidden->getContext(), HiddenAttribute));
      Operand.set(Hidden);
      Context.markChanged();
    }
}

void hideShuffleOperandsInKernel(RuleContext &Context) {
  if (isKernel(Context.F))
    hideShuffleOperands(Context);
}

void revealShuffleOperands(RuleContext &Context) {
  for (Instruction &I : instructions(Context.F))
    if (isHidden(&I))
      Context.replace(I, I.getOperand(0));
}

} // namespace wavefold
