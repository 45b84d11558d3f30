#include "backend-passes/packed/Expression.h"

#include "lowering/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr unsigned MaxValues = 512;

/// Whether the expression goes on in the operands of \p I.
bool isInner(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() && Load->getType()->isIntegerTy(8);
  return !isa<PHINode, AllocaInst>(I) && !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects() &&
         !I.getType()->isFPOrFPVectorTy();
}

} // namespace

bool isUnpacked(const Value &V) {
  return V.getType()->isVectorTy() && V.getType()->getScalarSizeInBits() == 8 &&
         !isa<LoadInst, BitCastInst, PHINode, Constant>(V);
}

bool takesWords(const User *U) { return isa<StoreInst, BitCastInst>(U); }

Expression::Expression(Instruction &Root, BitSources &Sources, const UniformityInfo &Uniformity)
    : Root(Root), Sources(Sources), Uniformity(Uniformity) {
  Values.insert(&Root);
  for (unsigned Next = 0; Next < Values.size() && Next < MaxValues; ++Next)
    if (auto *I = dyn_cast<Instruction>(Values[Next]); I && isInner(*I))
      for (Value *Operand : I->operands())
        if (isa<Instruction, Argument>(Operand))
          Values.insert(Operand);

  SmallVector<const Value *> Pending = {&Root};
  while (!Pending.empty()) {
    auto *I = dyn_cast<Instruction>(Pending.back());
    if (PoisoningRoot.insert(Pending.pop_back_val()).second && I && isInner(*I))
      for (const Use &Operand : I->operands())
        if (Values.contains(Operand) && propagatesPoison(Operand))
          Pending.push_back(Operand);
  }
  for (Instruction *I : dying())
    Private.insert(I);
}

SmallVector<Instruction *> Expression::dying() const {
  SmallVector<Instruction *> Dying = {&Root};
  SmallDenseMap<Instruction *, unsigned, 32> DyingUses;
  for (unsigned Next = 0; Next < Dying.size(); ++Next)
    for (Value *Operand : Dying[Next]->operands()) {
      auto *I = dyn_cast<Instruction>(Operand);
      if (I && I->getParent() == Root.getParent() && Values.contains(I) && isInner(*I) &&
          I->hasNUses(++DyingUses[I]))
        Dying.push_back(I);
    }
  return Dying;
}

SmallVector<PHINode *> Expression::phis() const {
  SmallVector<PHINode *> Phis;
  auto Add = [&](Value *V) {
    if (auto *Phi = dyn_cast<PHINode>(V); Phi && Phi->getType()->isVectorTy())
      Phis.push_back(Phi);
  };
  for_each(Root.users(), Add);
  for (Instruction *I : dying())
    for_each(I->operands(), Add);
  return Phis;
}

bool Expression::mayBeRead(Value &V) const {
  if (poisonsRoot(V) || isGuaranteedNotToBePoison(&V))
    return &V != &Root;
  auto *Operation = dyn_cast<Operator>(&V);
  return !is_contained(Sources.of(&V), Bit::Zero) &&
         !(Operation && Operation->hasPoisonGeneratingFlags());
}

Value *Expression::wordWith(ArrayRef<Bit> Wanted) const {
  // The last is nearest to the sources, so that fewest casts survive.
  for (Value *V : reverse(Values)) {
    if (V == &Root || trackedWidth(V->getType()) != 32 || ArrayRef(Sources.of(V)) != Wanted)
      continue;
    // One poison element would spoil the others of its word.
    bool IsOneValue = !V->getType()->isVectorTy() || !Root.getType()->isVectorTy();
    if ((IsOneValue && poisonsRoot(*V)) || isa<LoadInst>(V) || isGuaranteedNotToBePoison(V))
      if (!isUnpacked(*V) || !Sources.isWired(V))
        return V;
  }
  return nullptr;
}

Cost Expression::costOfPacking(const Value &V) const {
  if (!isUnpacked(V) ||
      any_of(V.users(), [&](const User *U) { return takesWords(U) && !isPrivate(*U); }))
    return {};
  return compat::isDivergent(Uniformity, &V) ? Cost{3, 0} : Cost{0, 9};
}

} // namespace wavefold
