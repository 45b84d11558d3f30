// bfloat-round: a rounding to bfloat16 --> two instructions. The care for NaNs is dropped where no NaN
// needs it. Elsewhere one test serves several values, and a branch leads to that care.
#include "backend-passes/common/Fusion.h"
#include "backend-passes/formats/NaNTest.h"
#include "backend-passes/formats/Rounding.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Fewer save less than the test and its branch take.
constexpr unsigned FewestUnderTest = 4;

Value *asWord(IRBuilderBase &Builder, Value *X) {
  return Builder.CreateBitCast(X, Builder.getInt32Ty());
}
Value *asFloat(IRBuilderBase &Builder, Value *X) {
  return Builder.CreateBitCast(X, Builder.getFloatTy());
}

Value *roundedWord(IRBuilderBase &Builder, Value *X) {
  Value *Bits = asWord(Builder, X);
  return Builder.CreateAdd(
      Builder.CreateAdd(Builder.CreateAnd(Builder.CreateLShr(Bits, 16), 1), Bits),
      Builder.getInt32(0x7fff));
}

bool isContractible(const Value *V, ArrayRef<unsigned> Opcodes) {
  const auto *I = dyn_cast<Instruction>(V);
  if (isa_and_nonnull<UnaryOperator, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I))
    return true;
  return I && is_contained(Opcodes, I->getOpcode()) && I->hasAllowContract();
}

/// LLVM computes it on floats, and rounds. Whether it fuses two of them depends on its version.
bool isPlainArithmetic(const Instruction &I) {
  if (!I.getType()->getScalarType()->isBFloatTy() || mayBeFoldedAway(I))
    return false;
  switch (I.getOpcode()) {
  case Instruction::FMul:
    return !I.hasAllowContract() || none_of(I.users(), [](const User *U) {
      return isContractible(U, {Instruction::FAdd, Instruction::FSub});
    });
  case Instruction::FAdd:
  case Instruction::FSub:
    return !I.hasAllowContract() ||
           (I.getOperand(0) != I.getOperand(1) && none_of(I.operand_values(), [](const Value *V) {
              return isContractible(originOf({const_cast<Value *>(V)}).Of, Instruction::FMul) &&
                     !FusionGuard::behindFence(V);
            }));
  default:
    return match(&I, m_Intrinsic<Intrinsic::fma>());
  }
}

class RoundingWriter {
public:
  explicit RoundingWriter(RuleContext &Context) : Context(Context) {}

  /// Gives the new result.
  Value *write(const WrittenRounding &Found) {
    Instruction &Old = *Found.Result;
    IRBuilder<> Builder(isa<PHINode>(Old) ? &*Old.getParent()->getFirstInsertionPt() : &Old);
    Value *Word =
        Found.NeedsCare
            ? withCare(Builder, Found.Input,
                       [&](Value *X) {
                         Value *Arm = repeat(Builder, Found.ForNaN, Found.Input, X);
                         return Found.StaysHigh
                                    ? Arm
                                    : Builder.CreateShl(
                                          Builder.CreateZExt(Arm, Builder.getInt32Ty()), 16);
                       })
            : roundedWord(Builder, Found.Input);
    return Found.StaysHigh ? Word
                           : Builder.CreateTrunc(Builder.CreateLShr(Word, 16), Old.getType());
  }

  /// A cast or arithmetic of LLVM's own.
  void rewrite(Instruction &Old) {
    IRBuilder<> Builder(&Old);
    Value *New = PoisonValue::get(Old.getType());
    for (unsigned Index = 0; Index < elementsOf(Old); ++Index) {
      auto Operand = [&](unsigned Number) {
        return floatOf(Builder, {Old.getOperand(Number), Index});
      };
      Value *X = Operand(0), *Word;
      if (isa<FPTruncInst>(Old) && !isHarmless(Old, Index)) {
        Word = withCare(Builder, X, [&](Value *Own) {
          return Builder.CreateOr(asWord(Builder, Own), 0x400000);
        });
      } else {
        if (Value *Y = isa<FPTruncInst>(Old) ? nullptr : Operand(1))
          X = isa<CallInst>(Old)
                  ? Builder.CreateIntrinsic(Intrinsic::fma, X->getType(), {X, Y, Operand(2)})
                  : Builder.CreateBinOp(cast<BinaryOperator>(Old).getOpcode(), X, Y);
        Word = roundedWord(Builder, X);
      }
      Value *One = Builder.CreateBitCast(
          Builder.CreateTrunc(Builder.CreateLShr(Word, 16), Builder.getInt16Ty()),
          Builder.getBFloatTy());
      New = Old.getType()->isVectorTy() ? Builder.CreateInsertElement(New, One, Index) : One;
    }
    Context.replace(Old, New);
  }

  static bool isHarmless(Instruction &Cast, unsigned Index) {
    return (isa<FPMathOperator>(Cast) && Cast.hasNoNaNs()) ||
           needsNoCareForNaN({Cast.getOperand(0), Index});
  }

  /// isnan(x) ? the result for a NaN : x rounded
  SmallVector<WeakVH> Careful;

private:
  static Value *floatOf(IRBuilderBase &Builder, Element X) {
    Value *One = X.Of->getType()->isVectorTy() ? Builder.CreateExtractElement(X.Of, X.Index) : X.Of;
    return One->getType()->isFloatTy() ? One : Builder.CreateFPExt(One, Builder.getFloatTy());
  }

  static Value *repeat(IRBuilderBase &Builder, Value *V, Value *Old, Value *New) {
    if (V == Old || isa<Constant>(V))
      return V == Old ? New : V;
    Instruction *Copy = cast<Instruction>(V)->clone();
    for (Use &Operand : Copy->operands())
      Operand.set(repeat(Builder, Operand, Old, New));
    Copy->dropPoisonGeneratingFlags();
    return Builder.Insert(Copy);
  }

  Value *withCare(IRBuilderBase &Builder, Value *X, function_ref<Value *(Value *)> ForNaN) {
    // A branch will depend on it.
    X = Builder.CreateFreeze(X);
    Value *Rounded = roundedWord(Builder, X), *Other = ForNaN(X), *Real = asFloat(Builder, X);
    Value *Choice =
        Builder.Insert(SelectInst::Create(Builder.CreateFCmpUNO(Real, Real), Other, Rounded));
    Careful.emplace_back(Choice);
    return Choice;
  }

  RuleContext &Context;
};

} // namespace

void roundToBfloat(RuleContext &Context) {
  ValueTables Tables(Context.F, Context.analysis<DominatorTreeAnalysis>());
  auto Varies = [&](Instruction &I) {
    return compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), &I);
  };
  SmallVector<WrittenRounding> Written;
  SmallVector<Instruction *> Own, Casts;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
    for (Instruction &I : *Block) {
      if (std::optional<WrittenRounding> Found = WrittenRounding::of(I, Tables)) {
        if (Varies(I) && Context.mayRewrite(I, "rounding to bfloat16 without this code's branches"))
          Written.push_back(*Found);
        continue;
      }
      bool IsCast = isa<FPTruncInst>(I) && I.getType()->getScalarType()->isBFloatTy() &&
                    I.getOperand(0)->getType()->getScalarType()->isFloatTy();
      if (Context.GPU.roundsToBfloat() || !(IsCast || isPlainArithmetic(I)) || !Varies(I))
        continue;
      if (IsCast && !all_of(seq(elementsOf(I)),
                            [&](unsigned Index) { return RoundingWriter::isHarmless(I, Index); }))
        Casts.push_back(&I);
      else if (Context.mayRewrite(I, "rounding to bfloat16 needs no care for NaNs here"))
        Own.push_back(&I);
    }
  for (ArrayRef<Instruction *> Group : groupsForOneTest(Casts, Context))
    if (valuesIn(Group) < FewestUnderTest)
      Context.missed(*Group.front(), "this may round a NaN, and too few values could share a test");
    else if (Context.mayRewrite(*Group.front(), "one test for NaNs serves " +
                                                    Twine(valuesIn(Group)) +
                                                    " roundings to bfloat16"))
      append_range(Own, Group);

  RoundingWriter Writer(Context);
  SmallVector<Instruction *> Replaced;
  // The last first, as one's result may be the input of a later one.
  for (const WrittenRounding &Each : reverse(Written)) {
    Context.replace(*Each.Result, Writer.write(Each));
    Replaced.push_back(Each.Result);
  }
  for (Instruction *Each : Own)
    Writer.rewrite(*Each);
  append_range(Replaced, Own);
  eraseWithIdleDecisions(Context.F, Replaced);

  SmallPtrSet<const Value *, 16> Careful(Writer.Careful.begin(), Writer.Careful.end());
  if (Careful.size() < FewestUnderTest)
    return;
  Context.forgetAnalyses();
  auto InOrder = [&] {
    return to_vector(make_filter_range(make_pointer_range(instructions(Context.F)),
                                       [&](Instruction *I) { return Careful.contains(I); }));
  };
  for (Instruction *Choice : InOrder())
    sinkToUsers(*Choice, Context);
  SmallVector<Instruction *> Choices = InOrder();
  SmallVector<ArrayRef<Instruction *>> Groups = groupsForOneTest(Choices, Context);
  erase_if(Groups, [](ArrayRef<Instruction *> Group) { return Group.size() < FewestUnderTest; });
  // Each group is settled while the analyses still hold.
  for (ArrayRef<Instruction *> Group : Groups)
    postponeUses(Group, Context);
  for_each(Groups, testTogether);
}

} // namespace wavefold
