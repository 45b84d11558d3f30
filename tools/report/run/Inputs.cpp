#include "tools/report/run/Inputs.h"

#include "executor/loading/CodeObject.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavefold::run {
namespace {

/// Each buffer starts just below a multiple of 4 GB, so that a lost carry shows.
constexpr uint64_t FirstBuffer = 0x1000'ffff'fe00, BufferGap = 1ull << 34;
/// An access further from its pointer has overflowed its index, where the builds may rightly differ.
constexpr int64_t Reach = 1 << 30;
/// The pointers that lie in one buffer lead to this many parts of another.
constexpr uint64_t Parts = 1024, PartSize = 1 << 18;

template <class T> T pick(uint64_t Random, std::initializer_list<T> From) {
  return From.begin()[Random % From.size()];
}

uint64_t integerInMemory(Recipe::Fillings Filling, unsigned Bits, int64_t Index, uint64_t Random) {
  uint64_t Sign = 1ull << (Bits - 1);
  switch (Filling) {
  case Recipe::Tame:
    return Random % 256;
  case Recipe::Rising:
    return std::abs(Index) * 3 + Random % 3;
  case Recipe::Tiny:
    return Random % 4;
  case Recipe::Edges:
    return pick<uint64_t>(Random >> 40, {0, 1, ~0ull, Sign, Sign - 1, 0x80808080'80808080,
                                         0x7f7f7f7f'7f7f7f7f, 0xff00ff00'ff00ff00, Random});
  default:
    return Random;
  }
}

uint64_t real(const DataType &Type, Recipe::Fillings Filling, bool OnlyFinite, uint64_t Random) {
  unsigned Bits = std::min<uint64_t>(Type.Size * 8, 64);
  unsigned Fraction = Type.Kind == DataType::BFloat ? 7 : Bits == 16 ? 10 : Bits == 32 ? 23 : 52;
  uint64_t Unit = 1ull << Fraction, Sign = 1ull << (Bits - 1), Infinity = Sign - Unit;
  uint64_t One = Infinity >> 1 & Infinity, Choice = mix(Random, 1);
  // Roots and logarithms need launches without negative numbers.
  bool IsNegative = Filling != Recipe::Rising && Filling != Recipe::Tiny && Choice >> 63;
  unsigned Spread = Filling == Recipe::Wide ? 12 : 4;
  uint64_t Magnitude = One + (Choice % Spread - Spread / 2) * Unit + Random % Unit;
  if (Filling == Recipe::Edges && Choice % 3 == 0)
    Magnitude = OnlyFinite
                    ? pick<uint64_t>(Choice >> 8, {0, One})
                    : pick<uint64_t>(Choice >> 8, {0, 0, One, 1, Unit - 1, Unit, Infinity - 1,
                                                   Infinity, Infinity | Unit / 2});
  return Magnitude | (IsNegative ? Sign : 0);
}

/// Kernels cast such bytes to anything. The tame ones also make finite halves and floats.
uint8_t untypedByte(Recipe::Fillings Filling, int64_t Offset, uint64_t Random) {
  if (Filling == Recipe::Tame)
    return Offset % 2 ? 0x38 | (Random & 0x87) : Random;
  if (Filling == Recipe::Rising)
    return Offset % 4 ? 0 : Random;
  return integerInMemory(Filling, 8, Offset, Random);
}

} // namespace

uint64_t mix(uint64_t Seed, uint64_t More) {
  const uint64_t Both[] = {Seed, More};
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Both), sizeof Both));
}

std::string Recipe::str() const {
  constexpr const char *Names[] = {"tame", "rising", "tiny", "wide", "edge", "mixed"};
  return (Size ? "every integer argument " + utostr(Size) : "various integer arguments") + ", " +
         Names[Filling] + " values in memory";
}

Inputs::Inputs(const Signatures &File, const Signature &Kernel, const Recipe &How)
    : File(File), How(How) {
  for (auto [Index, Each] : enumerate(Kernel.Parameters)) {
    std::string Name = "argument " + utostr(Index + 1);
    if (!Each.Name.empty())
      Name += " '" + Each.Name + "'";
    fill(Arguments.emplace_back(File.Types[Each.Type].Size), {Name, Each.Type}, 0,
         mix(How.Seed, Index), /*IsArgument=*/true);
  }
}

uint64_t Inputs::integerArgument(uint64_t Random) const {
  if (How.Size)
    return How.Size;
  if (How.Filling == Recipe::Edges && Random % 4 == 0)
    return pick<uint64_t>(Random >> 8, {0, 0, ~0ull, 255, 65535});
  return pick<uint64_t>(Random >> 8,
                        {0, 1, 1, 2, 3, 4, 8, 16, 32, 33, 64, 100, 128, 256, 512, 1024});
}

unsigned Inputs::areaNamed(const Area &Wanted) {
  auto [Known, IsNew] = AreaNumbers.try_emplace(Wanted.Name, Areas.size());
  if (IsNew)
    Areas.push_back(Wanted);
  return Known->second;
}

unsigned Inputs::areaOfVariable(StringRef Symbol) {
  std::string Stem = executor::stemOf(Symbol);
  auto Unset = File.Variables.find(Stem);
  return areaNamed({"the variable '" + demangle(Stem) + "'",
                    Unset == File.Variables.end() ? std::nullopt : std::optional(Unset->second)});
}

std::optional<Place> Inputs::placeOf(uint64_t Address) const {
  uint64_t Number = (Address - FirstBuffer + Reach) / BufferGap;
  int64_t Offset = Address - FirstBuffer - Number * BufferGap;
  if (Number >= Areas.size() || !Areas[Number].Type || Offset >= Reach)
    return std::nullopt;
  return Place(Number, Offset);
}

const PageBytes &Inputs::page(Place Start) {
  auto [Known, IsNew] = Pages.try_emplace(Start);
  if (Area Owner = Areas[Start.first]; IsNew)
    fill(Known->second, Owner, Start.second, mix(How.Seed, xxh3_64bits(Owner.Name)),
         /*IsArgument=*/false);
  return Known->second;
}

void Inputs::fill(MutableArrayRef<uint8_t> Bytes, const Area &Owner, int64_t Offset, uint64_t Seed,
                  bool IsArgument) {
  auto Filling =
      How.Filling == Recipe::Mixed ? Recipe::Fillings(Seed % Recipe::Mixed) : How.Filling;
  const DataType &Whole = File.Types[*Owner.Type];
  // A variable holds what the host would otherwise pass as arguments.
  bool HoldsSizes = IsArgument || (StringRef(Owner.Name).starts_with("the variable") &&
                                   Whole.Kind != DataType::Array);

  auto PointerAt = [&](const DataType &Type, int64_t Start, uint64_t Random) {
    int64_t Within = mod(Start, int64_t(Whole.Size));
    std::string Name = IsArgument && &Type == &Whole
                           ? Owner.Name
                           : "the pointer at byte " + itostr(Within) + " of " + Owner.Name;
    // A list or a tree stays in one buffer, and its branches come to an end.
    bool IsLink = !IsArgument && Type.Element == *Owner.Type;
    if (IsLink && Random % 3 != 0)
      return uint64_t(0);
    uint64_t Stride = alignTo(PartSize, std::max<uint64_t>(File.Types[Type.Element].Size, 1) * 256);
    return FirstBuffer + areaNamed({IsLink ? Owner.Name : Name, Type.Element}) * BufferGap +
           (IsArgument ? 0 : Random % Parts * Stride % alignTo(Parts * PartSize, Stride));
  };
  auto ValueAt = [&](const DataType &Type, int64_t Start) -> uint64_t {
    uint64_t Random = mix(Seed, Start);
    if (Type.Kind == DataType::Pointer)
      return PointerAt(Type, Start, Random);
    if (Type.Kind == DataType::Choice)
      return Type.Values[Random % Type.Values.size()];
    if (Type.isReal())
      return real(Type, IsArgument && Filling == Recipe::Tame ? Recipe::Tiny : Filling,
                  How.OnlyFinite, Random);
    if (Type.Kind == DataType::Integer && HoldsSizes)
      return integerArgument(Random);
    if (Type.Kind == DataType::Bytes || (Whole.Size == 1 && Filling == Recipe::Tame))
      return untypedByte(Filling, Start, Random);
    return integerInMemory(Filling, std::min<uint64_t>(Type.Size * 8, 64),
                           Start / int64_t(Whole.Size), Random);
  };

  for (int64_t At = Offset, End = Offset + Bytes.size(); At < End;) {
    auto [Type, Start] = File.leafAt(*Owner.Type, At);
    uint64_t Value = ValueAt(*Type, Start);
    for (; At < std::min<int64_t>(End, Start + Type->Size); ++At)
      Bytes[At - Offset] = At - Start < 8 ? Value >> 8 * (At - Start) : 0;
  }
}

} // namespace wavefold::run
