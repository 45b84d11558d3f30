#include "backend-passes/formats/Rounding.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr uint32_t InfinityBits = 0x7f800000, MagnitudeBits = 0x7fffffff;

Value *withoutScalarCast(Value *V) {
  Value *From;
  return match(V, m_BitCast(m_Value(From))) && !From->getType()->isVectorTy() ? From : V;
}

/// X, if \p Sum adds up X, 0x7fff and bit 16 of X, in any order.
Value *inputOfRoundingSum(Value *Sum) {
  Value *A, *B, *C;
  if (!Sum->getType()->isIntegerTy(32) ||
      !match(Sum, m_c_Add(m_Add(m_Value(A), m_Value(B)), m_Value(C))))
    return nullptr;
  std::array<Value *, 3> Parts = {A, B, C};
  for (Value *X : Parts)
    if (any_of(Parts, [](Value *V) { return match(V, m_SpecificInt(0x7fff)); }) &&
        any_of(Parts, [&](Value *V) {
          return match(V, m_And(m_LShr(m_Specific(X), m_SpecificInt(16)), m_One()));
        }))
      return X;
  return nullptr;
}

/// \p Input gets the word whose rounding \p Arm is. Gives whether its result stays in the upper half.
std::optional<bool> matchRoundingArm(Value *Arm, Value *&Input) {
  Value *Sum;
  if (match(Arm, m_TruncOrSelf(m_LShr(m_Value(Sum), m_SpecificInt(16)))))
    return (Input = inputOfRoundingSum(Sum)) ? std::optional(false) : std::nullopt;
  if (!match(Arm, m_And(m_Value(Sum), m_SpecificInt(0xffff0000))))
    Sum = Arm;
  return (Input = inputOfRoundingSum(Sum)) ? std::optional(true) : std::nullopt;
}

/// What \p Condition is for every NaN \p X, or for every finite one. Null if that is not known.
ConstantInt *outcomeFor(bool NaN, Value *X, Value *Condition) {
  auto Is = [&](bool Holds) { return ConstantInt::getBool(Condition->getContext(), Holds); };
  auto IsX = [&](Value *V) { return withoutScalarCast(V) == X; };
  Value *From;
  const APInt *Mask, *Limit;
  if (match(Condition, m_Intrinsic<Intrinsic::is_fpclass>(m_Value(From), m_APInt(Mask))) &&
      IsX(From)) {
    FPClassTest Class = NaN ? fcNan : fcFinite, Common = Class & FPClassTest(Mask->getZExtValue());
    return Common == Class || Common == fcNone ? Is(Common == Class) : nullptr;
  }
  auto *Compare = dyn_cast<CmpInst>(Condition);
  if (!Compare)
    return nullptr;
  CmpInst::Predicate Test = Compare->getPredicate();
  Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
  if (const APFloat *Other; isa<FCmpInst>(Compare)) {
    if (!IsX(match(Left, m_FAbs(m_Value(From))) ? From : Left) || !match(Right, m_APFloat(Other)) ||
        (!NaN && !Other->isInfinity() && Test != CmpInst::FCMP_ORD && Test != CmpInst::FCMP_UNO))
      return nullptr;
    const fltSemantics &Format = Other->getSemantics();
    return Is(
        FCmpInst::compare(NaN ? APFloat::getNaN(Format) : APFloat::getZero(Format), *Other, Test));
  }
  if (!match(Right, m_APInt(Limit)) || Limit->getBitWidth() != 32)
    return nullptr;
  uint32_t Kept = 0;
  if (match(Left, m_And(m_Value(From), m_APInt(Mask))) && IsX(From))
    Kept = Mask->getZExtValue();
  else if (match(Left, m_BitCast(m_FAbs(m_Value(From)))) && IsX(From))
    Kept = MagnitudeBits;
  if (Kept != InfinityBits && Kept != MagnitudeBits)
    return nullptr;
  ConstantRange Range(APInt(32, NaN ? (InfinityBits + 1) & Kept : 0),
                      APInt(32, NaN ? Kept + 1 : InfinityBits));
  return Range.icmp(Test, *Limit)                                 ? Is(true)
         : Range.icmp(CmpInst::getInversePredicate(Test), *Limit) ? Is(false)
                                                                  : nullptr;
}

/// What the choices at \p V come to for such an \p X, as far as they depend on nothing else.
Value *armFor(bool NaN, Value *X, Value *V, ValueTables &Tables) {
  auto Outcome = [&](Value *Condition) { return outcomeFor(NaN, X, Condition); };
  for (unsigned Depth = 0; Depth < 4; ++Depth) {
    auto *Phi = dyn_cast<PHINode>(V);
    auto *Select = dyn_cast<SelectInst>(V);
    const Decision *Chosen = Phi && V != X ? Tables.decisionOf(*Phi) : nullptr;
    if (BasicBlock *From = Chosen ? Chosen->follow(Outcome) : nullptr)
      V = Phi->getIncomingValueForBlock(From);
    else if (ConstantInt *If = Select && V != X ? Outcome(Select->getCondition()) : nullptr)
      V = Select->getOperand(If->isOne() ? 1 : 2);
  }
  return V;
}

bool followsFrom(Value *X, Value *V, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  return V == X || isa<ConstantInt>(V) ||
         (I && Depth < 6 && I->getType()->isIntegerTy() && !I->isIntDivRem() &&
          isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(I) &&
          all_of(
              I->operand_values(), [&](Value *Part) { return followsFrom(X, Part, Depth + 1); }));
}

bool readsOnlyUpperHalf(User *U) {
  const APInt *By;
  return (match(U, m_Shr(m_Value(), m_APInt(By))) && By->uge(16)) ||
         (match(U, m_And(m_Value(), m_APInt(By))) && By->countr_zero() >= 16);
}

/// Arithmetic gives a NaN operand back made quiet, or else 0x7fc00000 with some sign.
class NaNSearch {
public:
  bool hasOnlyShortNaNs(Element X, bool MustBeQuiet) {
    X = originOf(X);
    if (auto *Known = dyn_cast<Constant>(X.Of))
      return match(Known, m_NonNaN());
    auto *I = dyn_cast<Instruction>(X.Of);
    if (!I || ++Visited > MaxVisited)
      return false;
    // A loop's variable holds only what flows into it.
    if (isa<SIToFPInst, UIToFPInst>(I) || !Seen.insert({I, 2 * X.Index + MustBeQuiet}).second ||
        (isa<FPMathOperator>(I) && I->hasNoNaNs()))
      return true;
    auto *Call = dyn_cast<IntrinsicInst>(I);
    auto AllFloats = [&](bool Quiet) {
      return all_of(Call ? Call->args() : I->operands(), [&](Value *V) {
        return !V->getType()->isFPOrFPVectorTy() || hasOnlyShortNaNs({V, X.Index}, Quiet);
      });
    };
    if (I->getType()->isIntOrIntVectorTy(32))
      return isa<BitCastInst>(I) && I->getOperand(0)->getType()->getScalarType()->isFloatTy() &&
             AllFloats(MustBeQuiet);
    if (I->getType()->getScalarType()->isBFloatTy() || isWidenedHalfWord(*I))
      return !MustBeQuiet;
    if (!I->getType()->getScalarType()->isFloatTy())
      return false;
    if (isa<FPExtInst>(I))
      return !MustBeQuiet && I->getOperand(0)->getType()->getScalarType()->isBFloatTy();
    if (isa<PHINode, SelectInst, UnaryOperator>(I) || match(I, m_FAbs(m_Value())) ||
        match(I, m_Intrinsic<Intrinsic::maxnum>()) || match(I, m_Intrinsic<Intrinsic::minnum>()))
      return AllFloats(MustBeQuiet);
    bool IsArithmetic =
        Call ? is_contained<Intrinsic::ID>({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::exp,
                                            Intrinsic::exp2, Intrinsic::amdgcn_exp2,
                                            Intrinsic::amdgcn_rcp, Intrinsic::amdgcn_rsq},
                                           Call->getIntrinsicID())
             : isa<BinaryOperator>(I) && I->getOpcode() != Instruction::FRem;
    return IsArithmetic && AllFloats(MustBeQuiet && mayBeFoldedAway(*I));
  }

private:
  static constexpr unsigned MaxVisited = 128;

  static bool isWidenedHalfWord(Instruction &I) {
    const APInt *Mask;
    return isa<BitCastInst>(I) && I.getType()->getScalarSizeInBits() == 32 &&
           I.getOperand(0)->getType()->getScalarType()->isIntegerTy(32) &&
           (match(I.getOperand(0), m_Shl(m_Value(), m_SpecificInt(16))) ||
            (match(I.getOperand(0), m_And(m_Value(), m_APInt(Mask))) && Mask->countr_zero() >= 16));
  }

  DenseSet<std::pair<const Value *, unsigned>> Seen;
  unsigned Visited = 0;
};

} // namespace

bool mayBeFoldedAway(const Instruction &Arithmetic) {
  return any_of(Arithmetic.operand_values(), [&](const Value *V) {
    const APFloat *Number;
    if (!isa<Constant>(V) || isa<Function>(V))
      return false;
    bool IsSum = is_contained({Instruction::FAdd, Instruction::FSub}, Arithmetic.getOpcode());
    return !match(V, m_APFloat(Number)) ||
           (IsSum ? Number->isZero() : abs(*Number).isExactlyValue(1));
  });
}

bool needsNoCareForNaN(Element X) { return NaNSearch().hasOnlyShortNaNs(X, /*MustBeQuiet=*/true); }

std::optional<WrittenRounding> WrittenRounding::of(Instruction &I, ValueTables &Tables) {
  if (!isa<PHINode, SelectInst>(I) ||
      !(I.getType()->isIntegerTy(16) || I.getType()->isIntegerTy(32)))
    return std::nullopt;
  for (Value *Arm : I.operand_values()) {
    Value *Bits;
    std::optional<bool> StaysHigh = matchRoundingArm(Arm, Bits);
    if (!StaysHigh || (*StaysHigh && !all_of(I.users(), readsOnlyUpperHalf)))
      continue;
    Value *X = withoutScalarCast(Bits);
    Element Source = originOf({X});
    auto Keeps = [&](uint32_t Word) {
      std::optional<uint64_t> Result = Tables.evaluate({&I}, {Source.Of, Source.Index, ~0u}, Word);
      return Result && *Result >> (*StaysHigh ? 16 : 0) == Word >> 16;
    };
    auto KeepsBothSigns = [&](uint32_t Word) {
      return Keeps(Word) && Keeps(Word | ~MagnitudeBits);
    };
    Value *ForNaN = armFor(/*NaN=*/true, X, &I, Tables);
    if (armFor(/*NaN=*/false, X, &I, Tables) != Arm || ForNaN == &I || !followsFrom(X, ForNaN) ||
        !KeepsBothSigns(InfinityBits))
      continue;
    if (!*StaysHigh && computeKnownBits(ForNaN, I.getDataLayout()).countMaxActiveBits() > 16)
      continue;
    bool KeepsShortNaNs =
        needsNoCareForNaN({X}) &&
        all_of(seq(0x7fc0u, 0x8000u), [&](uint32_t Half) { return KeepsBothSigns(Half << 16); });
    return WrittenRounding{&I, X, *StaysHigh, ForNaN, !KeepsShortNaNs};
  }
  return std::nullopt;
}

} // namespace wavefold
