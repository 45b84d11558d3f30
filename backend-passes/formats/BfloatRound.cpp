// bfloat-round: a rounding to bfloat16 --> two instructions. The care for NaNs is dropped where no NaN
// needs it. Elsewhere one test serves several values, and a branch leads to that care.
#include "backend-passes/common/ColdSide.h"
#include "backend-passes/common/Fusion.h"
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

/// Fewer save less than the test and its branch take. More hold too many registers.
constexpr unsigned FewestUnderTest = 4, MostUnderTest = 8, MaxWindow = 600;

/// isnan(Input) ? for a NaN : rounded, as a word whose upper half counts.
struct CarefulRounding {
  SelectInst *Choice;
  Value *Input;
};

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

unsigned valuesIn(const Value &V) {
  auto *Vector = dyn_cast<FixedVectorType>(V.getType());
  return Vector ? Vector->getNumElements() : 1;
}

bool isContractible(const Value *V, ArrayRef<unsigned> Opcodes) {
  const auto *I = dyn_cast<Instruction>(V);
  if (I && isa<UnaryOperator, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I))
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
    for (unsigned Index = 0; Index < valuesIn(Old); ++Index) {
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

  SmallVector<CarefulRounding> Careful;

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
    Careful.push_back(
        {Builder.Insert(SelectInst::Create(Builder.CreateFCmpUNO(Real, Real), Other, Rounded)), X});
    return Careful.back().Choice;
  }

  RuleContext &Context;
};

/// Moves what depends on \p Firsts, which lie in the block of \p Last and before it, to after Last.
/// Nothing changes if that cannot be done, or without \p Moves.
bool sinkUsers(ArrayRef<Instruction *> Firsts, Instruction &Last, bool Moves) {
  SmallSetVector<Instruction *, 32> Sunk(Firsts.begin(), Firsts.end());
  auto Depends = [&](Instruction &I) {
    return any_of(I.operand_values(),
                  [&](Value *V) { return Sunk.contains(dyn_cast<Instruction>(V)); });
  };
  bool SinksStore = false;
  unsigned Window = 0;
  for (Instruction &I : make_range(Firsts.front()->getIterator(), Last.getIterator())) {
    if (compat::isDebugOrPseudo(I) || Sunk.contains(&I))
      continue;
    bool IsPure = !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects();
    bool IsStore = isa<StoreInst>(I) && cast<StoreInst>(I).isSimple();
    if (++Window > MaxWindow || (Depends(I) ? !IsPure && !IsStore : !IsPure && SinksStore))
      return false;
    if (Depends(I)) {
      Sunk.insert(&I);
      SinksStore |= IsStore;
    }
  }
  if (Depends(Last))
    return false;
  if (Moves)
    for (Instruction *I : reverse(Sunk))
      I->moveAfter(&Last);
  return true;
}

/// Splits roundings, which are in their order, into groups that one test can serve.
SmallVector<ArrayRef<Instruction *>> groupsOf(ArrayRef<Instruction *> All) {
  SmallVector<ArrayRef<Instruction *>> Groups;
  while (!All.empty()) {
    size_t Count = 1;
    for (unsigned Values = valuesIn(*All[0]);
         Count < All.size() && (Values += valuesIn(*All[Count])) <= MostUnderTest &&
         All[Count]->getParent() == All[0]->getParent() &&
         sinkUsers(All.take_front(Count), *All[Count], /*Moves=*/false);)
      ++Count;
    Groups.push_back(All.take_front(Count));
    All = All.drop_front(Count);
  }
  return Groups;
}

void sinkInto(Value *V, Instruction &Before) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !all_equal(I->users()) || isa<FreezeInst, PHINode>(I))
    return;
  I->moveBefore(*Before.getParent(), Before.getIterator());
  for (Value *Operand : I->operand_values())
    sinkInto(Operand, *I);
}

/// select(isnan(x), for a NaN, rounded) ... --> rounded ...; if (any is a NaN) the selects.
void testTogether(ArrayRef<Instruction *> Choices, const DenseMap<Instruction *, Value *> &Inputs) {
  Instruction *Last = Choices.back();
  sinkUsers(Choices.drop_back(), *Last, /*Moves=*/true);
  IRBuilder<> Builder(Last);
  SmallVector<Value *, 4> Tests;
  for (size_t First = 0; First < Choices.size(); First += 2) {
    Value *One = asFloat(Builder, Inputs.lookup(Choices[First]));
    Tests.push_back(Builder.CreateFCmpUNO(
        One, asFloat(Builder, Inputs.lookup(Choices[std::min(First + 1, Choices.size() - 1)]))));
  }
  BasicBlock *Head = Last->getParent();
  enterColdSide(Builder, Builder.CreateOr(Tests));
  Instruction *ColdEnd = &*Builder.GetInsertPoint();
  BasicBlock *Tail = Last->getParent();
  for (Instruction *Choice : Choices) {
    Choice->moveBefore(*ColdEnd->getParent(), ColdEnd->getIterator());
    sinkInto(Choice->getOperand(0), *Choice);
    sinkInto(Choice->getOperand(1), *Choice);
    Builder.SetInsertPoint(Tail, Tail->begin());
    PHINode *Either = Builder.CreatePHI(Choice->getType(), 2);
    Choice->replaceAllUsesWith(Either);
    Either->addIncoming(Choice->getOperand(2), Head);
    Either->addIncoming(Choice, Choice->getParent());
  }
}

unsigned valuesIn(ArrayRef<Instruction *> Group) {
  unsigned Count = 0;
  for (Instruction *Each : Group)
    Count += valuesIn(*Each);
  return Count;
}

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
      if (IsCast && !all_of(seq(valuesIn(I)),
                            [&](unsigned Index) { return RoundingWriter::isHarmless(I, Index); }))
        Casts.push_back(&I);
      else if (Context.mayRewrite(I, "rounding to bfloat16 needs no care for NaNs here"))
        Own.push_back(&I);
    }
  for (ArrayRef<Instruction *> Group : groupsOf(Casts))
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
  SmallVector<std::pair<WeakVH, Value *>> Careful;
  for (auto [Choice, Input] : Writer.Careful)
    Careful.emplace_back(Choice, Input);
  eraseWithIdleDecisions(Context.F, Replaced);

  DenseMap<Instruction *, Value *> Inputs;
  for (auto &[Choice, Input] : Careful)
    if (Choice)
      Inputs[cast<Instruction>(Choice)] = Input;
  if (Inputs.empty())
    return;
  SmallVector<Instruction *> Choices;
  for (Instruction &I : instructions(Context.F))
    if (Inputs.contains(&I))
      Choices.push_back(&I);
  // From the last, as a group moves code and splits its block.
  SmallVector<ArrayRef<Instruction *>> Groups = groupsOf(Choices);
  for (ArrayRef<Instruction *> Group : reverse(Groups))
    if (Group.size() >= FewestUnderTest)
      testTogether(Group, Inputs);
}

} // namespace wavefold
