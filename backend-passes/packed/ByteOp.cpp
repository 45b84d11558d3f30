#include "backend-passes/packed/ByteOp.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold {

bool isCommutative(ByteOp Op) {
  return is_contained({ByteOp::And, ByteOp::Or, ByteOp::Xor, ByteOp::Add, ByteOp::Mul,
                       ByteOp::UAddSat, ByteOp::SAddSat, ByteOp::UMin, ByteOp::SMin, ByteOp::UMax,
                       ByteOp::SMax, ByteOp::UAverage, ByteOp::SAverage, ByteOp::UDistance,
                       ByteOp::SDistance, ByteOp::Equal, ByteOp::Differs},
                      Op);
}

ByteRange ByteRange::of(Interval Values) {
  auto Wrapped = [&](bool IsSigned) {
    Interval Whole = Interval::ofBits(8, IsSigned);
    int64_t Turns = (Values.Min - Whole.Min) & ~int64_t(255);
    Interval Moved = {Values.Min - Turns, Values.Max - Turns};
    return Moved.isIn(Whole) ? Moved : Whole;
  };
  Interval Plain = Wrapped(false);
  return {Plain, Wrapped(true),
          uint8_t(Plain.Min == Plain.Max ? Plain.Max : NextPowerOf2(Plain.Max) - 1)};
}

ByteRange ByteRange::withBits(uint8_t Set, uint8_t MayBeSet) {
  ByteRange Result = of({Set, MayBeSet});
  Result.MayBeSet = MayBeSet;
  return Result;
}

ByteRange ByteRange::operator&(const ByteRange &Other) const {
  ByteRange Both = {Unsigned.clampedTo(Other.Unsigned), Signed.clampedTo(Other.Signed),
                    uint8_t(MayBeSet & Other.MayBeSet)};
  Both.Unsigned = Both.Unsigned.clampedTo({0, Both.MayBeSet}).clampedTo(of(Both.Signed).Unsigned);
  ByteRange Implied = of(Both.Unsigned);
  Both.Signed = Both.Signed.clampedTo(Implied.Signed);
  Both.MayBeSet &= Implied.MayBeSet;
  return Both;
}

ByteRange ByteRange::operator|(const ByteRange &Other) const {
  auto Hull = [](Interval A, Interval B) {
    return Interval{std::min(A.Min, B.Min), std::max(A.Max, B.Max)};
  };
  return {Hull(Unsigned, Other.Unsigned), Hull(Signed, Other.Signed),
          uint8_t(MayBeSet | Other.MayBeSet)};
}

namespace {

Interval shiftedRight(Interval A, int64_t Amount) { return {A.Min >> Amount, A.Max >> Amount}; }

/// A wrapping operation gives the same byte however its operands are read.
template <class Operation>
ByteRange inAnyReading(const ByteRange &A, const ByteRange &B, Operation Apply) {
  ByteRange Result;
  for (Interval X : {A.Unsigned, A.Signed})
    for (Interval Y : {B.Unsigned, B.Signed})
      Result = Result & ByteRange::of(Apply(X, Y));
  return Result;
}

ByteRange maskRange(bool Always, bool Never) {
  return ByteRange::of({Never ? 0 : -1, Always ? -1 : 0});
}

ByteRange rangeOfLogic(ByteOp Op, const ByteRange &A, const ByteRange &B) {
  // Bits that repeat the sign in both operands do so in the result.
  Interval Both = (A | B).Signed;
  auto Limit = int64_t(NextPowerOf2(std::max(Both.Max, ~Both.Min)));
  ByteRange Signs = ByteRange::of({-Limit, Limit - 1});
  if (Op == ByteOp::And)
    return Signs & ByteRange::withBits(0, A.MayBeSet & B.MayBeSet) &
           ByteRange::of({0, std::min(A.Unsigned.Max, B.Unsigned.Max)});
  int64_t Least = Op == ByteOp::Or ? std::max(A.Unsigned.Min, B.Unsigned.Min) : 0;
  return Signs & ByteRange::withBits(0, A.MayBeSet | B.MayBeSet) & ByteRange::of({Least, 255});
}

} // namespace

ByteRange rangeOf(ByteOp Op, const ByteRange &A, const ByteRange &B, const ByteRange &C) {
  bool Signed =
      is_contained({ByteOp::AShr, ByteOp::SAddSat, ByteOp::SSubSat, ByteOp::SMin, ByteOp::SMax,
                    ByteOp::SAverage, ByteOp::SDistance, ByteOp::SGreater, ByteOp::SAtLeast},
                   Op);
  Interval X = A.as(Signed), Y = B.as(Signed), Whole = Interval::ofBits(8, Signed);
  switch (Op) {
  case ByteOp::And:
  case ByteOp::Or:
  case ByteOp::Xor:
    return rangeOfLogic(Op, A, B);
  case ByteOp::Add:
    return inAnyReading(A, B, std::plus<>());
  case ByteOp::Sub:
    return inAnyReading(A, B, std::minus<>());
  case ByteOp::Mul:
    return inAnyReading(A, B, [](Interval P, Interval Q) {
      Interval First = P * Q.Min, Last = P * Q.Max;
      return Interval{std::min(First.Min, Last.Min), std::max(First.Max, Last.Max)};
    });
  case ByteOp::LShr:
    return ByteRange::of(shiftedRight(X, Y.Min)) & ByteRange::withBits(0, A.MayBeSet >> Y.Min);
  case ByteOp::AShr:
    return ByteRange::of(shiftedRight(X, Y.Min));
  case ByteOp::UAddSat:
  case ByteOp::SAddSat:
    return ByteRange::of((X + Y).clampedTo(Whole));
  case ByteOp::USubSat:
  case ByteOp::SSubSat:
    return ByteRange::of((X - Y).clampedTo(Whole));
  case ByteOp::UMin:
  case ByteOp::SMin:
    return ByteRange::of({std::min(X.Min, Y.Min), std::min(X.Max, Y.Max)});
  case ByteOp::UMax:
  case ByteOp::SMax:
    return ByteRange::of({std::max(X.Min, Y.Min), std::max(X.Max, Y.Max)});
  case ByteOp::UAverage:
  case ByteOp::SAverage:
    return ByteRange::of(shiftedRight(X + Y + C.Unsigned, 1));
  case ByteOp::UDistance:
  case ByteOp::SDistance:
    return ByteRange::of({0, std::max((X - Y).Max, (Y - X).Max)});
  case ByteOp::Equal:
    return maskRange((X - Y).isIn({0, 0}), X - Y >= 1 || X - Y <= -1);
  case ByteOp::Differs:
    return maskRange(X - Y >= 1 || X - Y <= -1, (X - Y).isIn({0, 0}));
  case ByteOp::UGreater:
  case ByteOp::SGreater:
    return maskRange(X - Y >= 1, X - Y <= 0);
  case ByteOp::UAtLeast:
  case ByteOp::SAtLeast:
    return maskRange(X - Y >= 0, X - Y <= -1);
  case ByteOp::Select:
    return B | C;
  case ByteOp::NegateIf:
    return A | ByteRange::of(A.Signed * -1);
  case ByteOp::NegateIfSat:
    return A | ByteRange::of((A.Signed * -1).clampedTo(Interval::ofBits(8, true)));
  case ByteOp::Wire:
  case ByteOp::Lookup:
    break;
  }
  return {};
}

} // namespace wavefold
