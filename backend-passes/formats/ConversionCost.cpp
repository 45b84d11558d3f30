#include "backend-passes/formats/ConversionCost.h"

#include "backend-passes/common/Fusion.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

static bool picksByte(const Value *V) {
  return match(V, m_And(m_Value(), m_SpecificInt(255))) ||
         match(V, m_LShr(m_Value(), m_SpecificInt(24))) ||
         (isa<TruncInst>(V) && V->getType()->getScalarSizeInBits() == 8);
}

/// Whether the conversions that use \p I can read that byte in place.
static bool isPickedByConversion(const Instruction &I, const Target &GPU) {
  return picksByte(&I) && all_of(I.users(), [&](const User *U) {
           return isa<UIToFPInst>(U) ||
                  (isa<SIToFPInst>(U) && U->getType()->isFloatTy() && GPU.hasSDWA());
         });
}

static float costOfElement(Instruction &I, const Target &GPU) {
  constexpr float Rounding = 5;
  Type *Of = I.getType()->getScalarType();
  auto FoldsInto = [&](auto Pattern) { return I.hasOneUse() && match(I.user_back(), Pattern); };
  if (isa<SIToFPInst, UIToFPInst>(I)) {
    Value *From = I.getOperand(0);
    unsigned Bits = From->getType()->getScalarSizeInBits();
    float Extension =
        isa<SIToFPInst>(I) && Bits < 16 && !GPU.hasSDWA() && !isa<LoadInst, TruncInst>(From);
    return Extension + (Of->isHalfTy()                              ? 1 + (Bits > 16)
                        : Of->isBFloatTy() && !GPU.roundsToBfloat() ? 1 + Rounding
                                                                    : 1);
  }
  if (Of->isBFloatTy() && isa<FPTruncInst, BinaryOperator>(I) && !GPU.roundsToBfloat())
    return Rounding;
  if (isPickedByConversion(I, GPU))
    return 0;
  // v_bfe, v_and_or and v_lshl_or
  if (match(&I, m_LShr(m_Value(), m_Constant())) &&
      (FoldsInto(m_And(m_Value(), m_LowBitMask())) || (I.hasOneUse() && picksByte(I.user_back()))))
    return 0;
  if ((match(&I, m_And(m_Value(), m_Value())) || match(&I, m_Shl(m_Value(), m_Value()))) &&
      FoldsInto(m_Or(m_Value(), m_Value())))
    return 0;
  if (isa<TruncInst>(I))
    return any_of(I.users(), IsaPred<SIToFPInst>);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return count_if(Phi->incoming_values(), IsaPred<Constant>);
  if (auto *Switch = dyn_cast<SwitchInst>(&I))
    return Switch->getNumCases();
  if (isa<LoadInst>(I))
    return 3;
  return (!Of->isIntegerTy(1) || isa<CmpInst>(I)) &&
         !isa<BitCastInst, ZExtInst, FreezeInst, UnaryOperator, ExtractElementInst,
              InsertElementInst, ShuffleVectorInst, GetElementPtrInst, AddrSpaceCastInst>(I) &&
         !isOwnAssembly(&I) && !FusionGuard::behindFence(&I) &&
         (!I.isTerminator() || I.getNumSuccessors() > 1);
}

float conversionCostOf(Instruction &I, const Target &GPU) {
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  if (!Vector || isa<CallBase>(I))
    return costOfElement(I, GPU);
  bool IsPacked = isa<BinaryOperator>(I) && !Vector->getElementType()->isBFloatTy() &&
                  (Vector->getScalarSizeInBits() == 16 ||
                   (Vector->getElementType()->isFloatTy() && GPU.hasPackedFloats()));
  // Two results of 16 bits must be packed.
  bool Packs = isa<CastInst>(I) && !isa<BitCastInst>(I) && Vector->getScalarSizeInBits() == 16;
  return Vector->getNumElements() * (costOfElement(I, GPU) / (IsPacked ? 2 : 1) + Packs / 2.f);
}

float costOfWhatDiesWith(ArrayRef<Instruction *> Roots, ArrayRef<Value *> Sources,
                         ValueTables &Tables, const Target &GPU) {
  constexpr unsigned MaxInstructions = 2048;
  SmallSetVector<Instruction *, 32> Dying(Roots.begin(), Roots.end());
  // An instruction is looked at again with each of its users, so at last with all of them known.
  for (unsigned Next = 0; Next < std::min<size_t>(Dying.size(), MaxInstructions); ++Next) {
    if (auto *Phi = dyn_cast<PHINode>(Dying[Next]); Phi && Tables.decisionOf(*Phi))
      for (BasicBlock *Block : Tables.decisionOf(*Phi)->Blocks)
        Dying.insert(Block->getTerminator());
    for (Value *Operand : Dying[Next]->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand);
          I && !is_contained(Sources, I) && !I->hasNUsesOrMore(MaxInstructions) &&
          all_of(I->users(), [&](User *U) { return Dying.contains(cast<Instruction>(U)); }))
        Dying.insert(I);
  }
  float Total = 0;
  for (Instruction *I : Dying)
    Total += conversionCostOf(*I, GPU);
  for (Instruction *Root : Roots)
    if (Root->getType()->getPrimitiveSizeInBits() == 16 &&
        any_of(Root->users(), IsaPred<InsertElementInst>))
      Total += 0.5;
  return Total;
}

} // namespace wavefold
