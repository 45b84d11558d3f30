// The shield for a frozen vector that is read as words. Instruction selection drops the
// freeze if the elements that are wanted are defined. It then takes a poison neighbour for zeros,
// and drops the mask that would have cleared it. So no element of such a vector is left poison.
#include "lowering/RuleContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace wavefold {

static bool hasNarrowElements(const Value *V) {
  return V->getType()->isVectorTy() && V->getType()->isIntOrIntVectorTy() &&
         is_contained({8u, 16u}, V->getType()->getScalarSizeInBits());
}

/// The hardware masks the amount in the same way.
static bool keepAmountInRange(Instruction &Shift) {
  unsigned Width = Shift.getType()->getScalarSizeInBits();
  Value *Amount = Shift.getOperand(1);
  if (auto *Fixed = dyn_cast<Constant>(Amount))
    Amount = Constant::replaceUndefsWith(
        Fixed, ConstantInt::getNullValue(Fixed->getType()->getScalarType()));
  if (isPowerOf2_32(Width) &&
      computeKnownBits(Amount, Shift.getDataLayout()).getMaxValue().uge(Width))
    Amount = IRBuilder<>(&Shift).CreateAnd(Amount, Width - 1);
  bool Changes = Amount != Shift.getOperand(1);
  Shift.setOperand(1, Amount);
  return Changes;
}

void defineFrozenElements(RuleContext &Context) {
  SmallSetVector<Instruction *, 16> Feeding;
  for (Instruction &I : instructions(Context.F))
    if (isa<FreezeInst>(I))
      if (auto *Cast = dyn_cast<BitCastInst>(I.getOperand(0));
          hasNarrowElements(Cast ? Cast->getOperand(0) : &I))
        Feeding.insert(&I);
  for (unsigned Next = 0; Next < Feeding.size(); ++Next) {
    Instruction &I = *Feeding[Next];
    // Instruction selection knows nothing of the bits behind these.
    if (isa<PHINode>(I) || I.mayReadFromMemory())
      continue;
    if (I.hasPoisonGeneratingFlags()) {
      I.dropPoisonGeneratingFlags();
      Context.markChanged();
    }
    if (I.isShift() && I.getType()->isVectorTy() && keepAmountInRange(I))
      Context.mended(I);
    for (Value *Operand : I.operand_values())
      if (auto *Source = dyn_cast<Instruction>(Operand))
        Feeding.insert(Source);
  }
}

} // namespace wavefold
