// shuffle-shield: LLVM replaces a shuffle of a constant with that constant, and a shuffle from a
// constant lane with v_readlane, although an inactive source reads as 0. block-size and lane-range
// make more values constant, so from when those rules run until LLVM is done, each ds_bpermute goes
// as a marked ds_permute. LLVM folds none of those, and weighs them the same when it unrolls.
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr StringLiteral DisguiseAttribute = "wavefold-bpermute";
/// Its value, where stock LLVM would make the address a constant too.
constexpr StringLiteral FixedLane = "fixed";
/// On an opaque copy. Objects built with -fgpu-rdc hold these.
constexpr StringLiteral HiddenAttribute = "wavefold-hidden";

bool isHidden(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->hasFnAttr(HiddenAttribute);
}

void hide(Use &Operand) {
  if (isHidden(Operand))
    return;
  CallInst *Hidden = opaqueCopy(Operand, cast<Instruction>(Operand.getUser()));
  Hidden->addFnAttr(Attribute::get(Hidden->getContext(), HiddenAttribute));
  Operand.set(Hidden);
}

void setIntrinsic(CallInst &Shuffle, Intrinsic::ID Id) {
  IRBuilder<> Builder(&Shuffle);
  CallInst *Model = compat::createIntrinsicCall(
      Builder, Shuffle.getType(), Id, {Shuffle.getArgOperand(0), Shuffle.getArgOperand(1)});
  Shuffle.setCalledFunction(Model->getCalledFunction());
  Model->eraseFromParent();
}

/// Whether \p V follows from constants alone, as the counter of a loop with fixed bounds does.
bool followsFromConstants(Value *V, RuleContext &Context) {
  constexpr unsigned MaxSteps = 32;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(V);
  for (unsigned Next = 0; Next < Seen.size(); ++Next) {
    if (isa<Constant, BasicBlock>(Seen[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Seen[Next]);
    if (Value *Word;
        I && match(I, m_Intrinsic<Intrinsic::amdgcn_ds_bpermute>(m_Value(), m_Value(Word))))
      Seen.insert(Word);
    else if (I && Next < MaxSteps && !isa<CallBase>(I) && !I->mayReadOrWriteMemory())
      Seen.insert(I->value_op_begin(), I->value_op_end());
    else
      return false;
    auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi)
      continue;
    // A loop's exit test decides how far it counts, and whether it is unrolled.
    const Loop *Counted = Context.analysis<LoopAnalysis>().getLoopFor(Phi->getParent());
    BasicBlock *Exiting = Counted ? Counted->getExitingBlock() : nullptr;
    if (!Exiting || Counted->getHeader() != Phi->getParent())
      return false;
    Seen.insert(Exiting->getTerminator());
  }
  return true;
}

/// Stock LLVM folds a shuffle of these too, and the user's code may count on that.
bool isPlainlyUniform(Value *Word, RuleContext &Context) {
  return (isa<Argument>(Word) && isKernel(Context.F)) || followsFromConstants(Word, Context) ||
         match(Word, m_CombineOr(m_Intrinsic<Intrinsic::amdgcn_readfirstlane>(),
                                 m_Intrinsic<Intrinsic::amdgcn_readlane>()));
}

bool mayGainConstants(const RuleContext &Context) {
  return (isEnabled(Rule::BlockSize, Context.F) || isEnabled(Rule::LaneRange, Context.F)) &&
         (Context.Shape.saysAnything() || !Context.callsOf(Intrinsic::amdgcn_mbcnt_lo).empty());
}

void undisguise(RuleContext &Context) {
  for (IntrinsicInst *Call : Context.callsOf(Intrinsic::amdgcn_ds_permute)) {
    if (!Call->hasFnAttr(DisguiseAttribute))
      continue;
    Context.markChanged();
    bool IsFixed = Call->getFnAttr(DisguiseAttribute).getValueAsString() == FixedLane;
    if (uint64_t Address; IsFixed && match(Call->getArgOperand(0), m_ConstantInt(Address))) {
      IRBuilder<> Builder(Call);
      Value *Lane = Builder.getInt32(Address / 4 % Context.GPU.waveSize());
      Context.replace(*Call, Builder.CreateIntrinsic(Call->getType(), Intrinsic::amdgcn_readlane,
                                                     {Call->getArgOperand(1), Lane}));
      continue;
    }
    if (any_of(Call->args(), [](const Value *Operand) { return isa<Constant>(Operand); }))
      Context.mended(*Call);
    Call->removeFnAttr(DisguiseAttribute);
    setIntrinsic(*Call, Intrinsic::amdgcn_ds_bpermute);
  }
}

void hideShuffles(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Shuffles = Context.callsOf(Intrinsic::amdgcn_ds_bpermute);
  if (Shuffles.empty() || Context.F.hasOptNone() || !mayGainConstants(Context))
    return;
  Context.markChanged();
  for (IntrinsicInst *Shuffle : Shuffles) {
    Use &Address = Shuffle->getArgOperandUse(0), &Word = Shuffle->getArgOperandUse(1);
    if (isPlainlyUniform(Word, Context)) {
      if (!isa<Constant>(Address))
        hide(Address);
      continue;
    }
    bool IsFixed = followsFromConstants(Address, Context);
    setIntrinsic(*Shuffle, Intrinsic::amdgcn_ds_permute);
    Shuffle->addFnAttr(
        Attribute::get(Shuffle->getContext(), DisguiseAttribute, IsFixed ? FixedLane.data() : ""));
    for (Use &Operand : Shuffle->args())
      if (Value *Copy = Operand; isHidden(Copy)) {
        Operand.set(cast<CallInst>(Copy)->getArgOperand(0));
        Context.eraseIfUnused(Copy);
      }
  }
}

} // namespace

void disguiseShuffles(RuleContext &Context) {
  if (Context.When & (Stage::Late | Stage::CodeGen)) {
    undisguise(Context);
    for (Instruction &I : instructions(Context.F))
      if (isHidden(&I))
        Context.replace(I, I.getOperand(0));
  } else {
    hideShuffles(Context);
  }
}

} // namespace wavefold
