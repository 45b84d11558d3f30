#include "backend-passes/packed/ByteSum.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold {

static unsigned lowZerosOf(int64_t Factor) { return countr_zero(uint64_t(Factor)); }

const Term *greater(Terms &Pool, const Term *A, const Term *B, bool Signed) {
  ByteOp Op = Signed ? ByteOp::SGreater : ByteOp::UGreater;
  bool CanTurn = A->isConstant() && A->Range.as(Signed).Min > Interval::ofBits(8, Signed).Min;
  return CanTurn ? Pool.inverse(Pool.make(Op, B, Pool.constant(A->constant() - 1)))
                 : Pool.make(Op, A, B);
}

ByteSum::ByteSum(Terms &Pool, const Term *Byte, bool Signed) : Pool(&Pool) {
  if (Byte->isConstant())
    Constant = Byte->Range.as(Signed).Min;
  else
    Addends.push_back({Byte, Signed && !(Byte->Range.Signed >= 0), 1});
}

ByteSum ByteSum::operator+(const ByteSum &Other) const {
  ByteSum Result = *this;
  Result.Constant += Other.Constant;
  for (const Addend &New : Other.Addends) {
    auto *Same = find_if(Result.Addends, [&](const Addend &Old) {
      return Old.Byte == New.Byte && Old.Signed == New.Signed;
    });
    if (Same == Result.Addends.end())
      Result.Addends.insert(
          find_if(Result.Addends,
                  [&](const Addend &Old) { return comesBefore(New.Byte, Old.Byte); }),
          New);
    else if (Same->Factor += New.Factor; !Same->Factor)
      Result.Addends.erase(Same);
  }
  return Result;
}

ByteSum ByteSum::operator*(int64_t Factor) const {
  ByteSum Result = part([&](const Addend &) { return Factor != 0; });
  Result.Constant = Constant * Factor;
  for (Addend &Each : Result.Addends)
    Each.Factor *= Factor;
  return Result;
}

ByteSum ByteSum::part(function_ref<bool(const Addend &)> Wanted) const {
  ByteSum Result(*Pool, 0);
  copy_if(Addends, std::back_inserter(Result.Addends), Wanted);
  return Result;
}

std::pair<ByteSum, ByteSum> ByteSum::sides() const {
  return {part([](const Addend &Each) { return Each.Factor > 0; }),
          part([](const Addend &Each) { return Each.Factor < 0; }) * -1};
}

Interval ByteSum::range() const {
  Interval Result = {Constant, Constant};
  for (const Addend &Each : Addends)
    Result = Result + Each.Byte->Range.as(Each.Signed) * Each.Factor;
  return Result;
}

unsigned ByteSum::scale() const {
  unsigned Least = 32;
  for (const Addend &Each : Addends)
    Least = std::min(Least, lowZerosOf(Each.Factor));
  return Least;
}

ByteSum ByteSum::scaledDown(unsigned Amount) const {
  ByteSum Result = *this;
  Result.Constant >>= Amount;
  for (Addend &Each : Result.Addends)
    Each.Factor >>= Amount;
  return Result;
}

ByteSum ByteSum::wrapped(unsigned Width) const {
  ByteSum Result = part([&](const Addend &Each) { return lowZerosOf(Each.Factor) < Width; });
  Result.Constant = SignExtend64(Constant, Width);
  // Half of the modulus is its own negative, and counts as positive.
  for (Addend &Each : Result.Addends)
    Each.Factor = -SignExtend64(-Each.Factor, Width);
  return Result;
}

std::optional<ByteSum> ByteSum::readAs(unsigned Width, bool Signed) const {
  Interval Whole = Interval::ofBits(Width, Signed);
  ByteSum Result = *this + -((range().Min - Whole.Min) & -(int64_t(1) << Width));
  return Result.range().isIn(Whole) ? std::optional(Result) : std::nullopt;
}

/// The quotient of a sum that is a byte, or the sum of two.
std::optional<ByteSum> ByteSum::shiftedByte(unsigned Amount) const {
  for (bool Signed : {false, true}) {
    const Term *Byte = nullptr;
    unsigned Rest = Amount;
    auto IsPlain = [&](const Addend &Each) {
      return Each.Factor == 1 && Each.Byte->Range.as(Each.Signed).fitsByte(Signed);
    };
    if (size() == 2 && all_of(Addends, IsPlain) && Constant <= 1) {
      Byte = Pool->make(Signed ? ByteOp::SAverage : ByteOp::UAverage, Addends[0].Byte,
                        Addends[1].Byte, Pool->constant(Constant));
      --Rest;
    } else if (range().fitsByte(Signed)) {
      Byte = lowByte();
    } else if (size() == 1 && IsPlain(Addends[0]) && Constant <= 255 >> Signed) {
      Byte = Pool->make(Signed ? ByteOp::SAverage : ByteOp::UAverage, Addends[0].Byte,
                        Pool->constant(Constant), Pool->constant(0));
      --Rest;
    }
    if (Byte && (Signed || Rest < 8))
      return ByteSum(*Pool,
                     Pool->make(Signed ? ByteOp::AShr : ByteOp::LShr, Byte,
                                Pool->constant(std::min(Rest, 7u))),
                     Signed);
  }
  return std::nullopt;
}

std::optional<ByteSum> ByteSum::shiftedRight(unsigned Amount) const {
  ByteSum Low = part([&](const Addend &Each) { return lowZerosOf(Each.Factor) < Amount; });
  Low.Constant = Constant & ((int64_t(1) << Amount) - 1);
  ByteSum High = (*this - Low).scaledDown(Amount);
  if (Interval Carry = Low.range(); Carry.Min >> Amount == Carry.Max >> Amount)
    return High + (Carry.Min >> Amount);
  unsigned Scale = Low.scale();
  std::optional<ByteSum> Carry = Low.scaledDown(Scale).shiftedByte(Amount - Scale);
  return Carry ? std::optional(High + *Carry) : std::nullopt;
}

const Term *ByteSum::lowByte() const {
  // Modulo 256 it does not matter how a byte is read.
  ByteSum Plain(*Pool, Constant);
  for (const Addend &Each : Addends)
    Plain = Plain + ByteSum(*Pool, Each.Byte, false) * Each.Factor;
  Plain = Plain.wrapped(8);

  const Term *Result = nullptr, *Rest = Pool->constant(Constant);
  for (const Addend &Each : Plain.Addends)
    if (Each.Factor != -1) {
      const Term *Product = Pool->make(ByteOp::Mul, Each.Byte, Pool->constant(Each.Factor));
      Result = Result ? Pool->make(ByteOp::Add, Result, Product) : Product;
    }
  if (!Result)
    Result = std::exchange(Rest, Pool->constant(0));
  for (const Addend &Each : Plain.Addends)
    if (Each.Factor == -1)
      Result = Pool->make(ByteOp::Sub, Result, Each.Byte);
  return Pool->make(ByteOp::Add, Result, Rest);
}

const Term *ByteSum::compareSides() const {
  auto [More, Less] = sides();
  // As More > Less, or as the opposite of Less > More, with the constant on a side that has room.
  for (bool OnTheLeft : {More.size() == 0, More.size() != 0})
    for (bool Strict : {Constant != 0, Constant == 0})
      for (bool Signed : {false, true}) {
        int64_t Extra = Constant + Strict;
        ByteSum A = More + (OnTheLeft ? Extra : 0), B = Less + (OnTheLeft ? 0 : -Extra);
        if (A.range().fitsByte(Signed) && B.range().fitsByte(Signed))
          return Strict ? greater(*Pool, A.lowByte(), B.lowByte(), Signed)
                        : Pool->inverse(greater(*Pool, B.lowByte(), A.lowByte(), Signed));
      }
  return nullptr;
}

const Term *ByteSum::isNotNegative() const {
  if (range() >= 0 || range() <= -1)
    return Pool->constant(range() >= 0 ? 0xff : 0);
  // Lower bytes that cannot tip the balance need not have been masked off.
  for (unsigned Amount : {24u, 16u, 8u, 0u}) {
    Interval Low =
        (part([&](const Addend &Each) { return lowZerosOf(Each.Factor) < Amount; }) + Constant)
            .range();
    if (Low.Min >> Amount != Low.Max >> Amount)
      continue;
    if (std::optional<ByteSum> High = shiftedRight(Amount))
      if (const Term *Mask = High->compareSides())
        return Mask;
  }
  return nullptr;
}

const Term *ByteSum::isNotZero() const {
  unsigned Scale = std::min(scale(), lowZerosOf(Constant));
  ByteSum Small = scaledDown(Scale);
  if (!Small.range().isIn({-255, 255}))
    return nullptr;
  auto [More, Less] = Small.sides();
  if (!More.size())
    return Pool->make(ByteOp::Differs, Less.lowByte(), Pool->constant(Small.Constant));
  return Pool->make(ByteOp::Differs, More.lowByte(), (Less + -Small.Constant).lowByte());
}

const Term *ByteSum::magnitude() const {
  auto [More, Less] = sides();
  if (More.size())
    Less = Less + -Constant;
  else
    More = More + Constant;
  for (bool Signed : {false, true})
    if (More.range().fitsByte(Signed) && Less.range().fitsByte(Signed))
      return Pool->make(Signed ? ByteOp::SDistance : ByteOp::UDistance, More.lowByte(),
                        Less.lowByte());
  return nullptr;
}

const Term *ByteSum::saturated(bool Signed) const {
  if (range().fitsByte(Signed))
    return lowByte();
  // The second operand is the constant or one addend.
  SmallVector<ByteSum, 4> Seconds = {ByteSum(*Pool, Constant)};
  for (const Addend &Last : reverse(Addends))
    Seconds.push_back(part([&](const Addend &Each) { return &Each == &Last; }));

  // A bias of 128 turns one kind of saturation into the other, as for a pixel and a signed step.
  for (int Bias : {0, Signed ? 128 : -128})
    for (const ByteSum &Second : Seconds)
      for (int Sign : {1, -1}) {
        bool Kind = Signed != (Bias != 0);
        ByteSum A = *this - Second + Bias, B = Second * Sign;
        // Subtracting a byte is not adding its negation, even where that fits.
        if (!A.range().fitsByte(Kind) || !B.range().fitsByte(Kind) || B.sides().second.size())
          continue;
        ByteOp Op = Sign > 0 ? (Kind ? ByteOp::SAddSat : ByteOp::UAddSat)
                             : (Kind ? ByteOp::SSubSat : ByteOp::USubSat);
        return Pool->make(ByteOp::Add, Pool->make(Op, A.lowByte(), B.lowByte()),
                          Pool->constant(Bias));
      }
  return nullptr;
}

} // namespace wavefold
