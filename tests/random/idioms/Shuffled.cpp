#include "tests/random/idioms/Shuffled.h"

#include "llvm/ADT/APFloat.h"

using namespace llvm;

namespace wavefold::test {

static const char *unsignedOf(unsigned Bits) {
  return Bits == 16 ? "u16" : Bits == 32 ? "u32" : "u64";
}

bool Type::isWord() const {
  return is_contained({"u32", "int", "u64", "float", "double"}, StringRef(Name));
}

Value Type::fromWords(const Value &Low, const Value &High) const {
  uint64_t Mask = Allowed & maskTrailingOnes<uint64_t>(Bits);
  return {fill("as<$0>($1((u64($2 * 3) << 32 | $3) & $4ull))",
               {Name, unsignedOf(Bits), High, Low, std::to_string(Mask)}),
          MEANS((High(T) * 3 << 32 | uint32_t(Low(T))) & Mask)};
}

Value Type::random(Generator &G) const {
  Value Low = G.varying(), High = G.varying();
  return G.let(fromWords(Low, High), Name);
}

Value Type::toWord(const Value &X) const {
  return {fill("u32(u64(as<$0>($1)) >> 32) ^ u32(as<$0>($1))", {unsignedOf(Bits), X}),
          MEANS(uint32_t(X(T) >> 32 ^ X(T)))};
}

const Type &anyType(Generator &G, bool WithStruct) {
  static const Type Types[] = {
      {"u32", 32},
      {"int", 32, nullptr, true},
      {"u16", 16},
      {"short", 16, nullptr, true},
      {"u64", 64},
      {"float", 32, &APFloat::IEEEsingle(), true, 0xbfffffff},
      {"float", 32, &APFloat::IEEEsingle(), true, 0x83ffffff},
      {"double", 64, &APFloat::IEEEdouble(), true, 0x803fffffffffffff},
      {"f16", 16, &APFloat::IEEEhalf(), true, 0xbfff},
      {"f16x2", 32, &APFloat::IEEEhalf(), true, 0xbfffbfff},
      {"Mixed", 64, nullptr, false, 0xbfffffffbfffffff},
  };
  return Types[G.below(std::size(Types) - !WithStruct)];
}

static unsigned sourceLane(Direction Way, unsigned Lane, unsigned Distance, unsigned Width) {
  unsigned Position = Lane % Width;
  if (Way == Up)
    return Position >= Distance ? Lane - Distance : Lane;
  if (Way == Down)
    return Position + Distance < Width ? Lane + Distance : Lane;
  return (Lane ^ Distance) / Width <= Lane / Width ? Lane ^ Distance : Lane;
}

Value shuffled(Direction Way, const Value &X, unsigned Distance, unsigned Width, bool IsWord) {
  const char *Names[] = {"__shfl_up", "__shfl_down", "__shfl_xor"};
  return {fill(IsWord ? "$0($1, $2, $3)" : "eachWord($1, [](u32 w) { return $0(w, $2, $3); })",
               {Names[Way], X, Distance, Width}),
          MEANS(permute(T, X.Of, MEANS(sourceLane(Way, T.Lane, Distance, Width))))};
}

Value anyShuffle(Generator &G, const Value &X, bool IsWord) {
  Direction Way = G.pick({Up, Down, Xor});
  unsigned Width = G.width();
  return shuffled(Way, X, G.below(G.oneIn(5) ? G.waveSize() : Width), Width, IsWord);
}

} // namespace wavefold::test
