#include "executor/instructions/Source.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

uint64_t uniformBits(const Source &From, Wave &W) {
  const auto &[Place, Kind, Selected, Pair] = From;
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

/// Selects a part, applies abs and neg, and extends to the source's type, all without a branch.
template <class Word> auto modifier(const Source &From) {
  constexpr unsigned Width = 8 * sizeof(Word);
  auto TopBit = [](unsigned Bits, bool Wanted) { return Word(Wanted) << (Bits - 1); };
  unsigned Bits = From.Kind.Bits, PartBits = std::min(From.Selected.Bits, Width);
  return [Shift = From.Selected.Shift % Width, PartMask = maskTrailingOnes<Word>(PartBits),
          PartSign = TopBit(PartBits, From.Place.SignExtend),
          Kept = maskTrailingOnes<Word>(Bits - From.Place.Absolute),
          Flipped = TopBit(Bits, From.Place.Negate),
          Sign = TopBit(Bits, From.Kind.Class == Type::Signed)](Word Raw) -> Word {
    Word Part = ((Raw >> Shift & PartMask) ^ PartSign) - PartSign;
    return ((Part & Kept) ^ Flipped ^ Sign) - Sign;
  };
}

uint32_t arrange(HalfPair Pair, uint32_t Raw) {
  return ((Raw >> Pair.HighShift << 16) | uint16_t(Raw >> Pair.LowShift)) ^ Pair.Signs;
}

template <class T, class Function>
const T *fill(std::array<T, MaxLanes> &Lanes, unsigned Count, Function Value) {
  for (size_t Lane = 0; Lane < Count; ++Lane)
    Lanes[Lane] = Value(Lane);
  return Lanes.data();
}

template <class T, class Function>
const T *transform(std::array<T, MaxLanes> &Lanes, unsigned Count, const T *From, Function Change) {
  if (From == Lanes.data())
    return fill(Lanes, Count, [&](size_t Lane) { return Change(Lanes[Lane]); });
  return fill(Lanes, Count, [&](size_t Lane) { return Change(From[Lane]); });
}

template <class T>
const T *move(std::array<T, MaxLanes> &Lanes, const T *From, const Dpp &Moves, const Wave &W) {
  return fill(Lanes, W.size(), [&, Exec = W.exec()](size_t Lane) {
    int Origin = Moves.source(Lane, Exec);
    return Origin == Dpp::NoLane ? 0 : From[Origin];
  });
}

} // namespace

uint64_t Source::readUniform(Wave &W) const {
  uint64_t Raw = uniformBits(*this, W);
  if (Pair)
    return arrange(*Pair, Raw);
  if (Selected.Bits == 64 && !Place.Absolute && !Place.Negate)
    return Kind.extend(Raw);
  return modifier<uint64_t>(*this)(Raw);
}

void Source::read(Wave &W, const Dpp *Moves, WideBatch::Column &Values) const {
  unsigned Count = W.size();
  auto &Bits = Values.Bits;
  Values.Sign = uint64_t(Kind.Class == Type::Signed) << 63;
  if (Kind.Class == Type::LaneMask) {
    fill(Bits, Count, [Mask = W.readMask(Place)](size_t Lane) { return Mask >> Lane & 1; });
    return;
  }
  if (Place.Kind != Operand::Vector) {
    std::fill_n(Bits.begin(), Count, readUniform(W));
    if (Kind.Class == Type::Float)
      std::fill_n(Values.Reals.begin(), Count, Kind.toReal(Bits[0]));
    return;
  }

  static const VectorRegister Zeros = {};
  const uint32_t *Low = W.vector(Place.Register).data();
  const uint32_t *High = Place.Words > 1 ? W.vector(Place.Register + 1).data() : Zeros.data();
  fill(Bits, Count, [=](size_t Lane) { return Make_64(High[Lane], Low[Lane]); });
  if (Moves)
    move(Bits, std::array(Bits).data(), *Moves, W);
  if (Pair)
    transform(Bits, Count, Bits.data(), [How = *Pair](uint64_t Raw) { return arrange(How, Raw); });
  else if (isModified(32 * Place.Words) || (Values.Sign && Kind.Bits < 64))
    transform(Bits, Count, Bits.data(), modifier<uint64_t>(*this));
  if (Kind.Class == Type::Float)
    fill(Values.Reals, Count, [&Bits, As = Kind](size_t Lane) { return As.toReal(Bits[Lane]); });
}

WordBatch::Column Source::read(Wave &W, const Dpp *Moves,
                               std::array<VectorRegister, 2> &Spare) const {
  auto &[Own, Widened] = Spare;
  unsigned Count = W.size();
  const uint32_t *Bits = Own.data();
  if (Kind.Class == Type::LaneMask) {
    spreadMask(W.readMask(Place), Own);
  } else if (Place.Kind != Operand::Vector) {
    Own.fill(readUniform(W));
  } else {
    Bits = W.vector(Place.Register + Selected.Shift / 32).data();
    if (Moves)
      Bits = move(Own, Bits, *Moves, W);
    if (Pair)
      Bits = transform(Own, Count, Bits, [How = *Pair](uint32_t Raw) { return arrange(How, Raw); });
    else if (isModified(32))
      Bits = transform(Own, Count, Bits, modifier<uint32_t>(*this));
  }
  const uint32_t *Floats = Bits;
  if (Kind.Class == Type::Float && Kind.Bits == 16)
    Floats = transform(Widened, Count, Bits, [](uint32_t Raw) { return halfToFloatBits(Raw); });
  return {Bits, Floats, uint32_t(Kind.Class == Type::Signed) << 31};
}

} // namespace wavefold::executor
