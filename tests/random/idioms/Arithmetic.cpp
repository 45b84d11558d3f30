// Arithmetic in each type on a shuffled value, into which LLVM or a rule may fold the move.
#include "tests/random/idioms/Shuffled.h"

#include <algorithm>

namespace wavefold::test {
namespace {

// Every value here is a small integer, which each type holds exactly, and means that integer.
int64_t number(const Value &X, Thread T) { return int64_t(X(T)); }

Value smallNumber(Generator &G, const Value &Word, const char *Type) {
  return G.let({fill("$0(int($1 >> 9 & 31) - 16)", {Type, Word}), MEANS((Word(T) >> 9 & 31) - 16)},
               Type);
}

Value withAnySign(Generator &G, const Value &X, const char *Type) {
  const char *Absolute = G.pick({"$0 < 0 ? $1(-$0) : $0", "__builtin_elementwise_abs($0)"});
  return G.pick<Value>({X,
                        X,
                        {fill("$1(-$0)", {X, Type}), MEANS(-X(T))},
                        {fill(Absolute, {X, Type}), MEANS(std::abs(number(X, T)))}});
}

IDIOM(shuffleIntoArithmetic) {
  const char *Type = G.pick({"float", "float", "f16", "f16", "double", "short", "short", "int"});
  bool IsWord = test::Type{Type, 0}.isWord();
  if (Type[0] == 'f' || Type[0] == 'd')
    G.noteProduct();
  auto Shuffled = [&] {
    return G.let(anyShuffle(G, smallNumber(G, G.varying(), Type), IsWord), Type);
  };
  auto Any = [&] { return G.oneIn(4) ? Shuffled() : smallNumber(G, G.word(), Type); };
  std::array<Value, 3> Operands = {Shuffled(), Any(), Any()};
  std::swap(Operands[0], Operands[G.below(3)]);
  Value X = withAnySign(G, Operands[0], Type), Y = withAnySign(G, Operands[1], Type);
  Value Z = Operands[2];
  Value Result = G.pick<Value>(
      {{fill("$0 + $1", {X, Y}), MEANS(X(T) + Y(T))},
       {fill("$0 - $1", {X, Y}), MEANS(X(T) - Y(T))},
       {fill("$0 * $1", {X, Y}), MEANS(X(T) * Y(T))},
       {fill("$0 * $1 + $2", {X, Y, Z}), MEANS(X(T) * Y(T) + Z(T))},
       {fill("$0 * 12 - $1", {X, Y}), MEANS(X(T) * 12 - Y(T))},
       {fill("$0 * 12 + 24", {X}), MEANS(X(T) * 12 + 24)},
       {fill("($0 + $1) * 2", {X, Y}), MEANS((X(T) + Y(T)) * 2)},
       {fill("$0 < $1 ? $2 : $1", {X, Y, Z}), MEANS(number(X, T) < number(Y, T) ? Z(T) : Y(T))},
       {fill("$0 < 0 ? 0 : $0 > 1 ? 1 : $0", {X}), MEANS(std::clamp<int64_t>(number(X, T), 0, 1))},
       {fill("__builtin_elementwise_max($0($1), $0($2))", {Type, X, Y}),
        MEANS(std::max(number(X, T), number(Y, T)))},
       {fill("__builtin_elementwise_min($0($1), $0($2))", {Type, X, Y}),
        MEANS(std::min(number(X, T), number(Y, T)))}});
  const char *Converted = G.pick({Type, Type, "float", "f16", "short"});
  return {fill("u32(int($0($1($2))))", {Converted, Type, Result}), MEANS(uint32_t(Result(T)))};
}

} // namespace
} // namespace wavefold::test
