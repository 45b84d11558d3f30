#include "executor/Source.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::executor {

uint64_t Source::uniformBits(Wave &W) const {
  if (Place.Kind == Operand::Real && Pair)
    return Pair->IsBfloat ? W.read(Place) >> 16 : realToHalf(Place.RealValue);
  if (Place.Kind == Operand::Real && (Kind.Class == Type::Float || Kind.Bits == 64))
    return Kind.fromReal(Place.RealValue);
  // A literal has 32 bits: the high ones of a double, the low ones of an integer.
  if (Place.Kind == Operand::Literal && Kind.Bits == 64 && isUInt<32>(Place.Value))
    return Kind.Class == Type::Float ? Place.Value << 32
                                     : uint64_t(Type{Kind.Class, 32}.extend(Place.Value));
  return W.read(Place);
}

inline uint64_t Source::modify(uint64_t Raw) const {
  if (Pair)
    return ((Raw >> Pair->HighShift << 16) | uint16_t(Raw >> Pair->LowShift)) ^ Pair->Signs;
  Raw = Type{Place.SignExtend ? Type::Signed : Type::Unsigned, Selected.Bits}.extend(
      Raw >> Selected.Shift);
  uint64_t Sign = 1ull << (Kind.Bits - 1);
  if (Place.Absolute)
    Raw &= ~Sign;
  return Kind.extend(Place.Negate ? Raw ^ Sign : Raw);
}

void Source::read(Wave &W, unsigned Count, const Dpp *Moves, Column &Values) const {
  auto &Bits = Values.Bits;
  auto Fill = [Count](auto &Lanes, auto Value) {
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      Lanes[Lane] = Value(Lane);
  };
  Values.IsSigned = Kind.Class == Type::Signed;
  if (Kind.Class == Type::LaneMask)
    return Fill(Bits, [Mask = W.readMask(Place)](unsigned Lane) { return Mask >> Lane & 1; });
  if (Place.Kind != Operand::Vector) {
    std::fill_n(Bits.begin(), Count, modify(uniformBits(W)));
    if (Kind.Class == Type::Float)
      std::fill_n(Values.Reals.begin(), Count, Kind.toReal(Bits[0]));
    return;
  }

  const uint32_t *Low = W.vector(Place.Register).data();
  bool IsWhole = Selected.Bits == 64 && Kind.Bits == 32 * Place.Words && !Place.Absolute &&
                 !Place.Negate && !Pair && !Moves;
  if (Place.Words > 1)
    Fill(Bits, [Low, High = W.vector(Place.Register + 1).data()](unsigned Lane) {
      return Make_64(High[Lane], Low[Lane]);
    });
  else if (IsWhole && Values.IsSigned)
    Fill(Bits, [Low](unsigned Lane) { return int32_t(Low[Lane]); });
  else
    Fill(Bits, [Low](unsigned Lane) { return Low[Lane]; });

  if (Moves)
    Fill(Bits, [Own = Bits, Moves, Exec = W.exec()](unsigned Lane) {
      int From = Moves->source(Lane, Exec);
      return From == Dpp::NoLane ? 0 : Own[From];
    });
  // The copy tells the compiler that no store changes the modifiers.
  if (!IsWhole)
    Fill(Bits, [&Bits, Copy = *this](unsigned Lane) { return Copy.modify(Bits[Lane]); });
  if (Kind.Class == Type::Float)
    Fill(Values.Reals, [&Bits, As = Kind](unsigned Lane) { return As.toReal(Bits[Lane]); });
}

} // namespace wavefold::executor
