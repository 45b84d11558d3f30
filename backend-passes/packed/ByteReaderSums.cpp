// The half of ByteReader that reads arithmetic and comparisons, as sums of bytes.
#include "backend-passes/packed/ByteReader.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace wavefold {

/// With these, a sum cannot overflow its 64 bits.
static constexpr unsigned MaxAddends = 12, MaxSumWidth = 32;

const Term *ByteReader::comparisonOf(const ICmpInst &Compare, Element E) {
  Element Left = E.operand(0), Right = E.operand(1);
  unsigned Width = Left.width();
  if (!trackedWidth(Left.Of->getType()) || Width % 8 || Width > MaxSumWidth)
    return nullptr;
  CmpInst::Predicate Predicate = Compare.getPredicate();
  if (Compare.isEquality()) {
    for (bool Signed : {false, true}) {
      ByteSum A = valueOf(Left, Signed);
      if (const Term *Mask = (A - valueOf(Right, Signed)).isNotZero())
        return Predicate == CmpInst::ICMP_NE ? Mask : Pool.inverse(Mask);
    }
    return nullptr;
  }

  // As A > B, or the opposite of that.
  bool Opposite = CmpInst::isNonStrictPredicate(Predicate), Signed = Compare.isSigned();
  if (ICmpInst::isLT(Predicate) || ICmpInst::isGE(Predicate))
    std::swap(Left, Right);
  ByteSum A = valueOf(Left, Signed), B = valueOf(Right, Signed);
  const Term *Mask = nullptr;
  for (bool Kind : {Signed && Width == 8, !Signed || Width != 8})
    if (!Mask && A.range().fitsByte(Kind) && B.range().fitsByte(Kind))
      Mask = greater(Pool, A.lowByte(), B.lowByte(), Kind);
  if (!Mask)
    Mask = (A - B + -1).isNotNegative();
  if (!Mask && !Signed) {
    // LLVM tests a range with a subtraction that wraps. It may as well wrap in a byte.
    A = valueOf(Left, true), B = valueOf(Right, true);
    Interval Limit = (A.size() ? B : A).range(), Tested = (A.size() ? A : B).range();
    if (Limit.Min == Limit.Max && Limit.fitsByte(false) && Tested.isIn({Limit.Max - 255, 255}))
      Mask = greater(Pool, A.lowByte(), B.lowByte(), false);
  }
  return Mask && Opposite ? Pool.inverse(Mask) : Mask;
}

ByteSum ByteReader::sumOfBytes(Element E, bool Signed) {
  ByteSum Sum(Pool, 0);
  for (unsigned Start = 0; Start < E.width(); Start += 8)
    Sum = Sum + ByteSum(Pool, byteIn(E, int(Start)), Signed && Start + 8 == E.width()) *
                    (int64_t(1) << Start);
  return Sum;
}

ByteSum ByteReader::sumOf(Element E) {
  // Moved bytes are best read where they arrive, but for those of a sign extension.
  if (Sources.isWired(E.Of) && !isa<SExtInst, AShrOperator>(E.Of)) {
    bool OnlyMoves = true;
    for (unsigned Start = 0; OnlyMoves && Start < E.width(); Start += 8) {
      const Term *Byte = byteIn(E, int(Start));
      OnlyMoves = Byte->isWire() && (!Start || signedWidthOf(*Byte->Place) > 1);
    }
    if (OnlyMoves)
      return sumOfBytes(E, false);
  }
  std::optional<ByteSum> Sum = arithmeticOf(E);
  return Sum ? *Sum : sumOfBytes(E, false);
}

ByteSum ByteReader::valueOf(Element E, bool Signed) {
  std::optional<ByteSum> Exact = E.width() > 8 ? sumOf(E).readAs(E.width(), Signed) : std::nullopt;
  return Exact ? *Exact : sumOfBytes(E, Signed);
}

std::optional<ByteSum> ByteReader::arithmeticOf(Element E) {
  if (!isa<Instruction>(E.Of) || E.width() % 8 || E.width() > MaxSumWidth)
    return std::nullopt;
  if (auto Place = Sums.find({E.Of, E.Index}); Place != Sums.end())
    return Place->second;
  std::optional<ByteSum> Sum = bounded([&] { return sumOfInstruction(E); });
  if (Sum)
    Sum = Sum->size() <= MaxAddends ? std::optional(Sum->wrapped(E.width())) : std::nullopt;
  return Sums[{E.Of, E.Index}] = Sum;
}

std::optional<ByteSum> ByteReader::sumOfInstruction(Element E) {
  auto *I = cast<Instruction>(E.Of);
  auto Of = [&](const Term *Byte, bool Signed) {
    return Byte ? std::optional(ByteSum(Pool, Byte, Signed)) : std::nullopt;
  };
  if (auto *Call = dyn_cast<IntrinsicInst>(I))
    return sumOfIntrinsic(*Call, E);
  unsigned Opcode = I->getOpcode();
  switch (Opcode) {
  case Instruction::Load:
    return Of(lookupOf(E), false);
  case Instruction::ExtractElement: {
    if (!Sources.isWired(I))
      return Of(lookupOf(E), false);
    return sumOf({I->getOperand(0), unsigned(cast<ConstantInt>(I->getOperand(1))->getZExtValue())});
  }
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::Trunc: {
    Element From = E.operand(0);
    if (From.width() == 1) {
      const Term *Mask = maskOf(From);
      return Mask && Opcode == Instruction::ZExt
                 ? Of(Pool.make(ByteOp::And, Mask, Pool.constant(1)), false)
                 : Of(Mask, true);
    }
    if (From.width() % 8 || From.width() > MaxSumWidth || !trackedWidth(From.Of->getType()))
      return std::nullopt;
    return Opcode == Instruction::Trunc ? sumOf(From) : valueOf(From, Opcode == Instruction::SExt);
  }
  case Instruction::Add:
  case Instruction::Sub: {
    ByteSum A = sumOf(E.operand(0));
    return A + sumOf(E.operand(1)) * (Opcode == Instruction::Add ? 1 : -1);
  }
  case Instruction::Select: {
    const Term *Mask = maskOf(E.operand(0));
    for (bool Signed : {false, true})
      if (Mask && valueOf(E.operand(1), Signed).range().fitsByte(Signed) &&
          valueOf(E.operand(2), Signed).range().fitsByte(Signed))
        return Of(computedByte(E, 0), Signed);
    return std::nullopt;
  }
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::AShr: {
    ByteSum Second = valueOf(E.operand(1), true);
    int64_t Number = Second.range().Min;
    if (Second.size() || (I->isShift() && uint64_t(Number) >= E.width()))
      return std::nullopt;
    if (Opcode == Instruction::AShr)
      return valueOf(E.operand(0), true).shiftedRight(Number);
    return sumOf(E.operand(0)).wrapped(E.width()) * (I->isShift() ? int64_t(1) << Number : Number);
  }
  default:
    return std::nullopt;
  }
}

std::optional<ByteSum> ByteReader::sumOfIntrinsic(const IntrinsicInst &Call, Element E) {
  if (isa<MinMaxIntrinsic>(Call))
    return sumOfMinMax(Call, E);
  const Term *Byte = nullptr;
  bool Signed = false;
  if (Call.getIntrinsicID() == Intrinsic::abs) {
    Byte = valueOf(E.operand(0), true).magnitude();
  } else if (auto *Saturating = dyn_cast<SaturatingInst>(&Call)) {
    Signed = Saturating->isSigned();
    bool Adds = Saturating->getBinaryOp() == Instruction::Add;
    ByteSum A = valueOf(E.operand(0), Signed), B = valueOf(E.operand(1), Signed);
    // Of the wider ones, only an unsigned difference has a limit that a byte has too.
    if (E.width() == 8 || (!Adds && !Signed && A.range() <= 255 && B.range() <= 255))
      Byte = Pool.make(Adds ? (Signed ? ByteOp::SAddSat : ByteOp::UAddSat)
                            : (Signed ? ByteOp::SSubSat : ByteOp::USubSat),
                       A.lowByte(), B.lowByte());
  }
  return Byte ? std::optional(ByteSum(Pool, Byte, Signed)) : std::nullopt;
}

std::optional<ByteReader::Clamped> ByteReader::clampOf(Element E, unsigned Nesting) {
  auto *Call = dyn_cast<MinMaxIntrinsic>(E.Of);
  if (!Call || !Nesting || !isa<Constant>(Call->getRHS()))
    return std::nullopt;
  ByteSum Sum = valueOf(E.operand(0), true);
  Clamped Inner = clampOf(E.operand(0), Nesting - 1).value_or(Clamped{Sum, Sum.range()});
  Interval Limit = valueOf(E.operand(1), true).range(), Allowed = Interval::ofBits(32, true);
  if (!Call->isSigned() && !(Inner.Limits >= 0 && Limit >= 0))
    return std::nullopt;
  (ICmpInst::isLT(Call->getPredicate()) ? Allowed.Max : Allowed.Min) = Limit.Min;
  return Clamped{Inner.Sum, Inner.Limits.clampedTo(Allowed)};
}

std::optional<ByteSum> ByteReader::sumOfMinMax(const IntrinsicInst &Call, Element E) {
  const auto &MinMax = cast<MinMaxIntrinsic>(Call);
  auto OpFor = [](bool Least, bool Signed) {
    return Least ? (Signed ? ByteOp::SMin : ByteOp::UMin) : (Signed ? ByteOp::SMax : ByteOp::UMax);
  };
  ByteSum A = valueOf(E.operand(0), MinMax.isSigned()),
          B = valueOf(E.operand(1), MinMax.isSigned());
  bool SignedFirst = MinMax.isSigned() && E.width() == 8;
  for (bool Signed : {SignedFirst, !SignedFirst})
    if (A.range().fitsByte(Signed) && B.range().fitsByte(Signed))
      return ByteSum(
          Pool,
          Pool.make(OpFor(ICmpInst::isLT(MinMax.getPredicate()), Signed), A.lowByte(), B.lowByte()),
          Signed);

  std::optional<Clamped> Clamp = clampOf(E, 2);
  if (!Clamp)
    return std::nullopt;
  const auto &[Sum, Limits] = *Clamp;
  for (bool Signed : {false, true}) {
    const Term *Byte = Limits.fitsByte(Signed) ? Sum.saturated(Signed) : nullptr;
    if (!Byte)
      continue;
    Interval Reached = Sum.range().clampedTo(Interval::ofBits(8, Signed));
    if (Reached.Min < Limits.Min)
      Byte = Pool.make(OpFor(false, Signed), Byte, Pool.constant(Limits.Min));
    if (Reached.Max > Limits.Max)
      Byte = Pool.make(OpFor(true, Signed), Byte, Pool.constant(Limits.Max));
    return ByteSum(Pool, Byte, Signed);
  }
  return std::nullopt;
}

} // namespace wavefold
