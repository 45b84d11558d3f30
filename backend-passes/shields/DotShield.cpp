// dot-shield: when LLVM gathers products of bytes into a v_dot4, it reads both factors from the same
// word of their sources. This hides a factor that lies in another word than its partner.
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr unsigned MaxDotDepth = 8;

static bool isWide(const Value *V) { return V->getType()->getPrimitiveSizeInBits() > 32; }

static bool onlyMovesBits(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<TruncInst, ZExtInst, SExtInst, BitCastInst, FreezeInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(I) ||
         I.isShift() || I.isBitwiseLogicOp() ||
         (Call && is_contained<Intrinsic::ID>(
                      {Intrinsic::bswap, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::amdgcn_perm},
                      Call->getIntrinsicID()));
}

/// Whether LLVM may trace a byte of \p V to beyond the first word of some value.
static bool mayLieInLaterWord(Value *V, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !onlyMovesBits(*I))
    return Depth > 0 && isWide(V) && !isa<Constant>(V);
  Value *Vector;
  if (uint64_t Index; match(I, m_ExtractElt(m_Value(Vector), m_ConstantInt(Index))) &&
                      isa<LoadInst, PHINode, Argument>(Vector)) {
    // A whole word is a source in its own right.
    unsigned Bits = I->getType()->getScalarSizeInBits();
    return Bits != 32 && (Index + 1) * Bits > 32;
  }
  return Depth == MaxDotDepth || any_of(I->operand_values(), [&](Value *From) {
           return mayLieInLaterWord(From, Depth + 1);
         });
}

/// Whether both take the same steps from their sources, and so come from the same word.
static bool arePickedAlike(Value *A, Value *B, unsigned Depth = 0) {
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  if (!First || !Second || !onlyMovesBits(*First) || !onlyMovesBits(*Second))
    return A == B || (A->getType() == B->getType() && isa<LoadInst, PHINode, Argument>(A) &&
                      isa<LoadInst, PHINode, Argument>(B));
  return Depth < MaxDotDepth && First->isSameOperationAs(Second) &&
         all_of(
             zip(First->operand_values(), Second->operand_values()),
             [&](auto Pair) {
               return arePickedAlike(std::get<0>(Pair), std::get<1>(Pair), Depth + 1);
             });
}

/// By now LLVM has made most small products 24-bit ones.
static bool isProduct(Instruction &I, Value *&A, Value *&B) {
  return match(&I, m_Mul(m_Value(A), m_Value(B))) ||
         match(&I, m_Intrinsic<Intrinsic::amdgcn_mul_i24>(m_Value(A), m_Value(B))) ||
         match(&I, m_Intrinsic<Intrinsic::amdgcn_mul_u24>(m_Value(A), m_Value(B)));
}

void hideFactorsInOtherWords(RuleContext &Context) {
  if (!Context.GPU.hasDot4() || Context.F.hasOptNone())
    return;
  const DataLayout &Layout = Context.F.getDataLayout();
  auto IsByte = [&](Value *V) {
    return ComputeMaxSignificantBits(V, Layout) <= 9 && V->getType()->isIntOrIntVectorTy();
  };
  for (Instruction &I : instructions(Context.F)) {
    Value *A, *B;
    if (!isProduct(I, A, B) || !IsByte(A) || !IsByte(B) || isa<Constant>(A) || isa<Constant>(B) ||
        arePickedAlike(A, B) || (!mayLieInLaterWord(A) && !mayLieInLaterWord(B)))
      continue;
    // A hidden factor is no byte to LLVM, so the product stays out of the dot product.
    IRBuilder<> Builder(&I);
    auto Hide = [&](Value *Byte) {
      Value *Word = opaqueCopy(Builder.CreateSExtOrTrunc(Byte, Builder.getInt32Ty()), &I);
      // As nine bits, it still fits a 24-bit multiplication.
      Word = Builder.CreateAShr(Builder.CreateShl(Word, 23), 23);
      return Builder.CreateSExtOrTrunc(Word, Byte->getType());
    };
    if (auto *Vector = dyn_cast<FixedVectorType>(A->getType())) {
      Value *Hidden = A;
      for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index)
        Hidden = Builder.CreateInsertElement(Hidden, Hide(Builder.CreateExtractElement(A, Index)),
                                             Index);
      I.setOperand(0, Hidden);
    } else {
      I.setOperand(0, Hide(A));
    }
    Context.mended(I);
  }
}

} // namespace wavefold
