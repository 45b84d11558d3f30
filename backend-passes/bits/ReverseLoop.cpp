// reverse-loop: for (i = 0; i < n; ++i) r = r << 1 | x >> i & 1 --> a shift of bitreverse(x).
#include "backend-passes/bits/PowerLoop.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// A value whose bits the loop takes in turn, from the lowest.
struct Stream {
  Value *Bits;
  /// Whether the sign follows the last bit, not zeros.
  bool Signed;
};
using MaybeStream = std::optional<Stream>;

class LoopCloser {
public:
  LoopCloser(RuleContext &Context, Loop &L)
      : Context(Context), L(L), Evolution(Context.analysis<ScalarEvolutionAnalysis>()),
        Body(L.getHeader()), Entry(L.getLoopPredecessor()),
        LastTurn(Evolution.getBackedgeTakenCount(&L)), Powers(PowerLoop::of(L)) {}

  void run() {
    for (PHINode &Sum : Body->phis()) {
      auto *Next = dyn_cast<Instruction>(Sum.getIncomingValueForBlock(Body));
      if (!Next || !L.contains(Next) || !Sum.getType()->isIntegerTy() || !isUsedAfter(*Next))
        continue;
      MaybeStream Input = shiftedIn(Sum, *Next);
      if (!Input && match(Sum.getIncomingValueForBlock(Entry), m_Zero()))
        Input = placedFromTheTop(Sum, *Next);
      if (!Input)
        continue;
      auto Expander = compat::createExpander<SCEVExpander>(Evolution);
      if (!Powers && (isa<SCEVCouldNotCompute>(LastTurn) ||
                      !Expander.isSafeToExpandAt(LastTurn, Entry->getTerminator())))
        Context.missed(*Next, "the number of turns is not known before the loop");
      else if (isUsedAfter(Sum) || any_of(Next->users(), [&](User *U) {
                 return U != &Sum && L.contains(cast<Instruction>(U));
               }))
        Context.missed(*Next, "the partly reversed value is used");
      else
        close(Sum, *Next, *Input, Expander);
    }
  }

private:
  bool isUsedAfter(Instruction &I) const {
    return any_of(I.users(), [&](User *U) { return !L.contains(cast<Instruction>(U)); });
  }

  static Value *withoutCasts(Value *V) {
    while (isa<ZExtInst, TruncInst>(V))
      V = cast<Instruction>(V)->getOperand(0);
    return V;
  }

  /// The series that \p V, or the value that it zero-extends, runs through in this loop.
  const SCEVAddRecExpr *seriesOf(Value *V) const {
    if (isa<ZExtInst>(V))
      V = cast<Instruction>(V)->getOperand(0);
    auto *Series = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V));
    return Series && Series->getLoop() == &L ? Series : nullptr;
  }

  /// Whether the shift amount \p V is the number of the turn. A narrow counter must make the shift
  /// poison before it can wrap.
  bool countsUp(Value *V) const {
    const SCEVAddRecExpr *Series = seriesOf(V);
    return Series && Series->getStart()->isZero() &&
           Series->getStepRecurrence(Evolution)->isOne() &&
           isUIntN(Series->getType()->getIntegerBitWidth(), V->getType()->getIntegerBitWidth());
  }

  /// Whether \p V is the number of turns still to come.
  bool countsDown(Value *V) const {
    const SCEVAddRecExpr *Series = seriesOf(V);
    return Series && Series->getStart() == LastTurn &&
           Series->getStepRecurrence(Evolution)->isAllOnesValue();
  }

  /// The stream whose current bit is the lowest of \p V.
  MaybeStream lowestBitOf(Value *V) const {
    V = withoutCasts(V);
    Value *Whole = nullptr, *Amount = nullptr;
    if (match(V, m_Shr(m_Value(Whole), m_Value(Amount))) && L.isLoopInvariant(Whole) &&
        countsUp(Amount))
      return Stream{Whole, false};
    auto *Rest = dyn_cast<PHINode>(V);
    if (!Rest || Rest->getParent() != Body)
      return std::nullopt;
    Value *Next = Rest->getIncomingValueForBlock(Body);
    if (!match(Next, m_Shr(m_Specific(Rest), m_One())))
      return std::nullopt;
    return Stream{Rest->getIncomingValueForBlock(Entry), match(Next, m_AShr(m_Value(), m_One()))};
  }

  /// The stream whose current bit \p V is, as 0 or 1. With \p Inverted, \p V is its complement.
  MaybeStream currentBit(Value *V, bool Inverted = false) const {
    while (isa<ZExtInst>(V) || (isa<TruncInst>(V) && !V->getType()->isIntegerTy(1)))
      V = cast<Instruction>(V)->getOperand(0);
    Value *Whole = nullptr, *Amount = nullptr;
    if (auto *Test = dyn_cast<ICmpInst>(V)) {
      if (Test->getPredicate() != (Inverted ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE) ||
          !match(Test->getOperand(1), m_Zero()))
        return std::nullopt;
      if (match(Test->getOperand(0), m_c_And(m_Shl(m_One(), m_Value(Amount)), m_Value(Whole))) &&
          L.isLoopInvariant(Whole) && countsUp(Amount))
        return Stream{Whole, false};
      return currentBit(Test->getOperand(0));
    }
    if (!Inverted &&
        (match(V, m_And(m_Value(Whole), m_One())) || match(V, m_Trunc(m_Value(Whole)))))
      return lowestBitOf(Whole);
    return std::nullopt;
  }

  /// What \p Next joins to \p Rest, which has zeros there.
  template <class Pattern> static Value *joinedTo(const Pattern &Rest, Instruction &Next) {
    Value *Part = nullptr;
    bool Joins =
        is_contained({Instruction::Or, Instruction::Add, Instruction::Xor}, Next.getOpcode());
    return Joins && match(&Next, m_c_BinOp(Rest, m_Value(Part))) ? Part : nullptr;
  }

  /// r = r << 1 | bit
  MaybeStream shiftedIn(PHINode &Sum, Instruction &Next) const {
    Value *Part = joinedTo(m_Shl(m_Specific(&Sum), m_One()), Next);
    return Part ? currentBit(Part) : std::nullopt;
  }

  /// r |= bit << (n - 1 - i), or the same under `if (bit)`.
  MaybeStream placedFromTheTop(PHINode &Sum, Instruction &Next) const {
    Value *Part = joinedTo(m_Specific(&Sum), Next), *Flag = nullptr, *Amount = nullptr;
    if (!Part)
      return std::nullopt;
    auto Place = m_Shl(m_One(), m_Value(Amount));
    bool Inverted = match(Part, m_Select(m_Value(Flag), m_Zero(), Place));
    if (!Inverted && !match(Part, m_Select(m_Value(Flag), Place, m_Zero())) &&
        !match(Part, m_Shl(m_Value(Flag), m_Value(Amount))))
      return std::nullopt;
    // Under a select, a shift by too much is harmless as long as its bit is 0. The closed form
    // drops that bit too.
    return countsDown(Amount) ? currentBit(Flag, Inverted) : std::nullopt;
  }

  /// The count of turns, if the loop is skipped just when that is 0 and it is below \p Limit.
  Value *guardedCount(unsigned Limit) const {
    Instruction *Guard = Entry->getTerminator();
    Value *Condition;
    auto *Test = match(Guard, m_Br(m_Value(Condition), m_BasicBlock(), m_BasicBlock()))
                     ? dyn_cast<ICmpInst>(Condition)
                     : nullptr;
    if (!Test || !Test->isEquality() || !match(Test->getOperand(1), m_Zero()) ||
        Guard->getSuccessor(Test->getPredicate() == ICmpInst::ICMP_EQ) != Body)
      return nullptr;
    const SCEV *Count = Evolution.getSCEV(Test->getOperand(0));
    bool Fits = Count == Evolution.getAddExpr(LastTurn, Evolution.getOne(LastTurn->getType())) &&
                Evolution.getUnsignedRangeMax(Count).ult(Limit);
    return Fits ? Test->getOperand(0) : nullptr;
  }

  bool takesAtMost(unsigned Turns) const {
    auto *Last = dyn_cast<SCEVConstant>(Evolution.getConstantMaxBackedgeTakenCount(&L));
    return (Last && Last->getAPInt().ult(Turns)) || (Powers && Powers->maxTurns() <= Turns);
  }

  void close(PHINode &Sum, Instruction &Next, Stream Input, SCEVExpander &Expander) {
    IRBuilder<> Builder(Entry->getTerminator());
    Builder.SetCurrentDebugLocation(Next.getDebugLoc());
    Type *Ty = Sum.getType();
    Value *Start = Sum.getIncomingValueForBlock(Entry);
    unsigned Width =
        std::max({32u, Ty->getIntegerBitWidth(), Input.Bits->getType()->getIntegerBitWidth()});
    Value *Count = !Powers && match(Start, m_Zero()) ? guardedCount(Width) : nullptr;
    bool Short = Count || takesAtMost(Width);
    // After twice the width, every bit of the input has been shifted out again.
    if (!Short)
      Width *= 2;
    Type *Wide = Builder.getIntNTy(Width);
    // With no turn, the result is 0 whatever the input.
    if (Count && !isGuaranteedNotToBePoison(Input.Bits))
      Input.Bits = Builder.CreateFreeze(Input.Bits);
    Value *Reversed = Builder.CreateUnaryIntrinsic(
        Intrinsic::bitreverse, Builder.CreateIntCast(Input.Bits, Wide, Input.Signed));
    auto TopBits = [&](Value *Of, Value *Last) {
      Value *Amount = Builder.CreateSub(ConstantInt::get(Last->getType(), Width - 1), Last);
      return Builder.CreateTrunc(Builder.CreateLShr(Of, Builder.CreateZExtOrTrunc(Amount, Wide)),
                                 Ty);
    };
    auto AtLeastWord = [&](Value *V) {
      return V->getType()->getIntegerBitWidth() < 32 ? Builder.CreateZExt(V, Builder.getInt32Ty())
                                                     : V;
    };

    Value *Result = nullptr;
    if (Count) {
      // Right for a count of 0 too, so the guard can go.
      Result = TopBits(Builder.CreateLShr(Reversed, 1), AtLeastWord(Count));
    } else {
      Value *Last =
          AtLeastWord(Powers ? Powers->lastTurn(Builder)
                             : Expander.expandCodeFor(LastTurn, nullptr, Entry->getTerminator()));
      if (!Short)
        Last = Builder.CreateBinaryIntrinsic(Intrinsic::umin, Last,
                                             ConstantInt::get(Last->getType(), Width - 1));
      Result = TopBits(Reversed, Last);
      if (!match(Start, m_Zero())) {
        Value *Moved = Builder.CreateShl(Builder.CreateShl(Builder.CreateZExt(Start, Wide), 1),
                                         Builder.CreateZExtOrTrunc(Last, Wide));
        Result = Builder.CreateOr(Result, Builder.CreateTrunc(Moved, Ty));
      }
    }

    if (!Context.mayRewrite(Next, "replaced the loop with a bit reversal and a shift"))
      return;
    for (Use &U : make_early_inc_range(Next.uses())) {
      auto *Merge = dyn_cast<PHINode>(U.getUser());
      if (Merge == &Sum)
        continue;
      U.set(Result);
      if (Count && Merge && Merge->getBasicBlockIndex(Entry) >= 0 &&
          Merge->getIncomingValueForBlock(Entry) == Start)
        Merge->setIncomingValueForBlock(Entry, Result);
    }
  }

  RuleContext &Context;
  Loop &L;
  ScalarEvolution &Evolution;
  BasicBlock *Body, *Entry;
  /// The number of the last turn, counting from 0.
  const SCEV *LastTurn;
  std::optional<PowerLoop> Powers;
};

} // namespace

void closeReversalLoops(RuleContext &Context) {
  for (Loop *L : Context.analysis<LoopAnalysis>().getLoopsInPreorder())
    if (L->getNumBlocks() == 1 && L->getLoopPredecessor() &&
        any_of(*L->getHeader(),
               [](const Instruction &I) { return I.getOpcode() == Instruction::Shl; }))
      LoopCloser(Context, *L).run();
}

} // namespace wavefold
