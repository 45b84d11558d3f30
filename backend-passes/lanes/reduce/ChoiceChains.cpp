#include "backend-passes/lanes/reduce/ChoiceChains.h"

#include "backend-passes/lanes/reduce/Pieces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// Works out what each instruction after a shuffle gives if no lane starts with a NaN or -0. An inactive
/// lane reads as +0, so no step can then make one.
class ChainReader {
public:
  ChainReader(ShuffleCall &First, Type *Number, PieceViews &Views)
      : Views(Views), Home(First.getParent()) {
    Chain.Number = Number;
    Chain.Start = wholeIn(First.word());
  }

  std::optional<ChoiceChain> read(ShuffleCall &First) {
    SmallSetVector<Instruction *, 32> Reached;
    Reached.insert(&First);
    unsigned Steps = 0;
    for (unsigned Next = 0; Chain.Start && Next < Reached.size(); ++Next) {
      Instruction *I = Reached[Next];
      Meaning Is = of(I);
      if (Is.Kind == Meaning::Unknown && !holdsTerm(I))
        continue;
      if (Is.Kind == Meaning::Term && isa<SelectInst>(I) && Is.First % 2 == 0 &&
          (Is.First / 2 > Steps ||
           (Steps && Is.First / 2 == Steps && Chain.Result->comesBefore(I))))
        std::tie(Steps, Chain.Result) = std::pair(Is.First / 2, I);
      for (User *U : I->users())
        if (auto *Reader = cast<Instruction>(U); Reader->getParent() == Home)
          Reached.insert(Reader);
    }
    if (Steps < 2)
      return std::nullopt;
    Chain.Shuffles.truncate(Steps);
    return Chain;
  }

private:
  static constexpr unsigned MaxSteps = 6, MaxDepth = 24;

  /// Term 2n is x after n steps, and 2n + 1 is that of the other lane.
  struct Meaning {
    enum Kinds { Unknown, Term, Magnitude, Truth, Order } Kind = Unknown;
    /// A term, or a truth value. An Order holds if First is greater than Second, and may hold if they are equal.
    unsigned First = 0, Second = 0;
  };

  unsigned width() const { return Chain.Number->getPrimitiveSizeInBits(); }

  /// The value whose low bits are the number in the low bits of \p V, or null.
  Value *wholeIn(Value *V) {
    Pieces View = Views.of(V);
    for (unsigned Index = 0; Index < width() / PieceBits; ++Index)
      if (Index >= View.size() || View[Index] != Piece{View.front().Of, Index})
        return nullptr;
    return View.front().Of;
  }

  /// As a word for a shuffle does, which may be wider than the number.
  std::optional<unsigned> holdsTerm(Value *V, unsigned Depth = 0) {
    Value *Whole = wholeIn(V);
    if (Whole && Whole == Chain.Start)
      return 0;
    if (auto *Shuffle = dyn_cast_or_null<ShuffleCall>(Whole))
      return termOf(*Shuffle, Depth);
    Meaning Is = isa_and_nonnull<SelectInst>(Whole) ? of(Whole, Depth + 1) : Meaning();
    return Is.Kind == Meaning::Term ? std::optional(Is.First) : std::nullopt;
  }

  std::optional<unsigned> termOf(ShuffleCall &Shuffle, unsigned Depth) {
    if (const auto *Found = find(Chain.Shuffles, &Shuffle); Found != Chain.Shuffles.end())
      return 2 * (Found - Chain.Shuffles.begin()) + 1;
    std::optional<unsigned> Moved = Depth < MaxDepth && Shuffle.getParent() == Home
                                        ? holdsTerm(Shuffle.word(), Depth + 1)
                                        : std::nullopt;
    if (Moved != 2 * Chain.Shuffles.size() || Chain.Shuffles.size() == MaxSteps)
      return std::nullopt;
    Chain.Shuffles.push_back(&Shuffle);
    return *Moved + 1;
  }

  Meaning of(Value *V, unsigned Depth = 0) {
    if (auto Found = Known.find(V); Found != Known.end())
      return Found->second;
    Meaning Is = Depth < MaxDepth ? compute(V, Depth + 1) : Meaning();
    return Known[V] = Is;
  }

  Meaning compute(Value *V, unsigned Depth) {
    auto Of = [&](Value *Operand) { return of(Operand, Depth); };
    Value *A, *B;
    if (auto *Constant = dyn_cast<ConstantInt>(V); Constant && V->getType()->isIntegerTy(1))
      return {Meaning::Truth, Constant->isOne()};
    if (V->getType()->isVectorTy())
      return {};
    if (auto *Select = dyn_cast<SelectInst>(V); Select && V != Chain.Start)
      return choice(Of(Select->getCondition()), Of(Select->getTrueValue()),
                    Of(Select->getFalseValue()));
    if (auto *Compare = dyn_cast<CmpInst>(V))
      return comparison(*Compare, Of(Compare->getOperand(0)), Of(Compare->getOperand(1)));
    if (match(V, m_Not(m_Value(A))) && V->getType()->isIntegerTy(1))
      return choice(Of(A), {Meaning::Truth, false}, {Meaning::Truth, true});
    if (match(V, m_LogicalAnd(m_Value(A), m_Value(B))))
      return choice(Of(A), Of(B), {Meaning::Truth, false});
    if (match(V, m_LogicalOr(m_Value(A), m_Value(B))))
      return choice(Of(A), {Meaning::Truth, true}, Of(B));
    if (match(V, m_And(m_Value(A), m_SpecificInt(maskTrailingOnes<uint64_t>(width() - 1)))))
      return {holdsTerm(A, Depth) ? Meaning::Magnitude : Meaning::Unknown};
    std::optional<unsigned> Term =
        V->getType()->getPrimitiveSizeInBits() == width() ? holdsTerm(V, Depth) : std::nullopt;
    return Term ? Meaning{Meaning::Term, *Term} : Meaning();
  }

  Meaning comparison(const CmpInst &Compare, Meaning Left, Meaning Right) const {
    CmpInst::Predicate Test = Compare.getPredicate();
    if (const APInt *Bound;
        Left.Kind == Meaning::Magnitude && match(Compare.getOperand(1), m_APInt(Bound))) {
      APInt Infinity = APFloat::getInf(Chain.Number->getFltSemantics())
                           .bitcastToAPInt()
                           .zext(Bound->getBitWidth());
      ConstantRange Numbers(APInt::getZero(Bound->getBitWidth()), Infinity + 1);
      for (bool Holds : {true, false})
        if (Numbers.icmp(Holds ? Test : Compare.getInversePredicate(), *Bound))
          return {Meaning::Truth, Holds};
    }
    if (Left.Kind != Meaning::Term || Compare.getOperand(0)->getType() != Chain.Number)
      return {};
    if ((Test == CmpInst::FCMP_ORD || Test == CmpInst::FCMP_UNO) &&
        (Right.Kind == Meaning::Term || match(Compare.getOperand(1), m_AnyZeroFP())))
      return {Meaning::Truth, Test == CmpInst::FCMP_ORD};
    Test = CmpInst::getStrictPredicate(CmpInst::getOrderedPredicate(Test));
    if (Right.Kind != Meaning::Term || (Test != CmpInst::FCMP_OGT && Test != CmpInst::FCMP_OLT))
      return {};
    if (Test == CmpInst::FCMP_OLT)
      std::swap(Left, Right);
    return {Meaning::Order, Left.First, Right.First};
  }

  Meaning choice(Meaning If, Meaning Then, Meaning Else) {
    if (If.Kind == Meaning::Truth)
      return If.First ? Then : Else;
    if (If.Kind != Meaning::Order || Then.Kind != Else.Kind)
      return {};
    if (Then.Kind == Meaning::Truth)
      return Then.First == Else.First ? Then
             : Then.First             ? If
                                      : Meaning{Meaning::Order, If.Second, If.First};
    bool TakesLeast = Then.First == If.Second;
    if (Then.Kind != Meaning::Term || (If.First ^ If.Second) != 1 ||
        (Then.First ^ Else.First) != 1 || Then.First / 2 != If.First / 2 ||
        (HasChosen && TakesLeast != Chain.TakesLeast))
      return {};
    HasChosen = true;
    Chain.TakesLeast = TakesLeast;
    return {Meaning::Term, (Then.First | 1) + 1};
  }

  PieceViews &Views;
  const BasicBlock *Home;
  ChoiceChain Chain;
  bool HasChosen = false;
  DenseMap<const Value *, Meaning> Known;
};

std::vector<ChoiceChain> ChoiceChain::findAll(Function &F) {
  std::vector<ChoiceChain> Found;
  PieceViews Views(/*ReordersFloats=*/false);
  SmallPtrSet<const ShuffleCall *, 16> Taken;
  for (ShuffleCall *First : shufflesOf(F))
    for (Type *Number : {Type::getHalfTy(F.getContext()), Type::getFloatTy(F.getContext())}) {
      std::optional<ChoiceChain> Chain =
          Taken.contains(First) ? std::nullopt : ChainReader(*First, Number, Views).read(*First);
      if (!Chain || any_of(Chain->Shuffles, [&](auto *Each) { return Taken.contains(Each); }))
        continue;
      Taken.insert(Chain->Shuffles.begin(), Chain->Shuffles.end());
      // Without NaNs and signed zeros, it is a plain reduction already.
      const auto *Flagged = dyn_cast<FPMathOperator>(Chain->Result);
      if (!Flagged || !Flagged->hasNoNaNs() || !Flagged->hasNoSignedZeros())
        Found.push_back(std::move(*Chain));
    }
  return Found;
}

void ChoiceChain::insertPlainSteps() {
  IRBuilder<> Builder(Result->getNextNode());
  Builder.SetCurrentDebugLocation(Result->getDebugLoc());
  auto NumberIn = [&](Value *V) {
    V = Builder.CreateBitCast(V, Builder.getIntNTy(V->getType()->getPrimitiveSizeInBits()));
    return Builder.CreateBitCast(
        Builder.CreateTrunc(V, Builder.getIntNTy(Number->getPrimitiveSizeInBits())), Number);
  };
  // The two freezes are all that joins the plain steps to the code around them.
  Value *X = PlainInput = Builder.Insert(new FreezeInst(NumberIn(Start)));
  for (ShuffleCall *Original : Shuffles) {
    Value *Word = Builder.CreateBitCast(X, Builder.getIntNTy(Number->getPrimitiveSizeInBits()));
    Word =
        Builder.CreateBitCast(Builder.CreateZExt(Word, Builder.getInt32Ty()), Original->getType());
    auto *Shuffle = cast<ShuffleCall>(Builder.Insert(Original->clone()));
    Shuffle->setWord(Word);
    Shuffle->dropUBImplyingAttrsAndMetadata();
    Shuffle->dropPoisonGeneratingAnnotations();
    Original->setMetadata(FallbackMetadata, MDNode::get(Builder.getContext(), {}));
    X = Builder.CreateBinaryIntrinsic(TakesLeast ? Intrinsic::minnum : Intrinsic::maxnum, X,
                                      NumberIn(Shuffle));
    PlainSteps.push_back(cast<Instruction>(X));
    PlainSteps.back()->setHasNoNaNs(true);
  }
  PlainResult = Builder.Insert(new FreezeInst(Builder.CreateBitCast(X, Result->getType())));
  Result->replaceAllUsesWith(PlainResult);
}

void ChoiceChain::restore(RuleContext &Context) {
  PlainResult->replaceAllUsesWith(Result);
  for (ShuffleCall *Original : Shuffles)
    Original->setMetadata(FallbackMetadata, nullptr);
  Context.eraseIfUnused(PlainResult);
}

Value *ChoiceChain::allOnesIfPlain(WaveBuilder &Builder) const {
  // A comparison that flushes denormals takes them for equal.
  FPClassTest Odd = fcNan | fcNegZero;
  if (Result->getFunction()->getDenormalMode(Number->getFltSemantics()) != DenormalMode::getIEEE())
    Odd |= fcSubnormal;
  Value *Lanes = Builder.ballot(Builder.createIsFPClass(PlainInput, Odd));
  return Builder.allOnesIfZero(Builder.CreateTrunc(
      Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Lanes), Builder.getInt32Ty()));
}

} // namespace wavefold
