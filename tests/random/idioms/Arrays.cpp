// Loops over small arrays and structs of bytes and shorts. LLVM turns them into vectors, some of
// whose elements it leaves undefined.
#include "tests/random/Generator.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace wavefold::test {
namespace {

struct Element {
  const char *Name;
  unsigned Bits;
  bool IsSigned;

  int64_t of(uint64_t Array, unsigned Index) const {
    uint64_t Raw = Array >> Index * Bits & llvm::maskTrailingOnes<uint64_t>(Bits);
    return IsSigned ? llvm::SignExtend64(Raw, Bits) : int64_t(Raw);
  }
};

struct Formula {
  const char *Text;
  int64_t (*Of)(int64_t A, int64_t B);
};

#define FORMULA(...)                                                                               \
  Formula {                                                                                        \
    #__VA_ARGS__, [](int64_t a, int64_t b) -> int64_t { return __VA_ARGS__; }                      \
  }

Formula anyFormula(Generator &G) {
  // clang-format would take a * b for a declaration.
  // clang-format off
  return G.pick({FORMULA((a + b + 1) >> 1), FORMULA((a + b) >> 1), FORMULA((a + b) / 2),
                 FORMULA(a + b), FORMULA(a - b), FORMULA(a > b ? a - b : b - a),
                 FORMULA(a < b ? a : b), FORMULA(a * (b & 127) >> 7), FORMULA((3 * a + b + 2) >> 2),
                 FORMULA(a + b > 127 ? 127 : a + b), FORMULA(a > b ? a - b : 0),
                 FORMULA((a >> 4) + (b & 15)), FORMULA(a >> (b & 7)), FORMULA((a & 15) << 4 ^ b),
                 FORMULA(a == b ? -1 : a & b)});
  // clang-format on
}

/// x = f(x, y), element by element, for a number of turns that the compiler may not know.
Value updated(Generator &G, bool AsFields) {
  Element Kind = G.pick<Element>({{"signed char", 8, true},
                                  {"unsigned char", 8, false},
                                  {"short", 16, true},
                                  {"unsigned short", 16, false}});
  unsigned Bits = G.pick({32, 64}), Count = Bits / Kind.Bits,
           Offset = G.oneIn(4) ? G.below(Count) : 0;
  auto Array = [&] {
    Value Low = G.word(), High = G.word();
    return G.let({fill("u64($1) << 32 | $0", {Low, High}), MEANS(High(T) << 32 | uint32_t(Low(T)))},
                 "u64");
  };
  Value X = Array(), Y = Array();
  Value Turns = G.pick<Value>({{"1u", MEANS(1)},
                               {"(u0 % 3 + 1)", MEANS(variable(FirstUniform)(T) % 3 + 1)},
                               {"(salt % 2 + 1)", MEANS(variable(Salt)(T) % 2 + 1)}});
  std::vector<Formula> Formulas(Count, anyFormula(G));
  if (AsFields && G.oneIn(2))
    Formulas[G.below(Count)] = anyFormula(G);

  std::string Members, Body;
  if (AsFields) {
    for (unsigned Index = 0; Index < Count; ++Index) {
      Members += fill("f$0", {std::to_string(Index)}) + (Index + 1 < Count ? ", " : "");
      Body += fill("{ int a = x.f$0, b = y.f$1; x.f$0 = $2; }",
                   {std::to_string(Index), std::to_string((Index + Offset) % Count),
                    Formulas[Index].Text}) +
              ", ";
    }
    Body += "void()";
  } else {
    Members = fill("at[$0]", {Count});
    Body = fill("{ for (u32 k = 0; k < $0; ++k) { int a = x.at[k], b = y.at[(k + $1) % $0]; "
                "x.at[k] = $2; } }",
                {Count, Offset, Formulas[0].Text});
  }
  Value Result = G.let(
      {fill(
           R"({ struct alignas($0 / 8) S { $1 $2; } x = as<S>($3($4)), y = as<S>($3($5)); u32 turns = $6; )"
           R"(_Pragma("nounroll") do $7; while (--turns); u64(as<$3>(x)); })",
           {Bits, Kind.Name, Members, Bits == 32 ? "u32" : "u64", X, Y, Turns, Body}),
       [=](Thread T) {
         uint64_t Now = X(T);
         for (uint64_t Turn = 0; Turn < Turns(T); ++Turn) {
           uint64_t Next = 0;
           for (unsigned Index = 0; Index < Count; ++Index)
             Next |=
                 (Formulas[Index].Of(Kind.of(Now, Index), Kind.of(Y(T), (Index + Offset) % Count)) &
                  llvm::maskTrailingOnes<uint64_t>(Kind.Bits))
                 << Index * Kind.Bits;
           Now = Next;
         }
         return Now;
       }},
      "u64");
  return {fill("u32($0 >> 32) * 3 + u32($0)", {Result}),
          MEANS(uint32_t((Result(T) >> 32) * 3 + Result(T)))};
}

IDIOM(bytesLoopOverArray) { return updated(G, /*AsFields=*/false); }
IDIOM(bytesLoopOverFields) { return updated(G, /*AsFields=*/true); }

} // namespace
} // namespace wavefold::test
