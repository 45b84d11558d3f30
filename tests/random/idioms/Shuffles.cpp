// Single shuffles, and what stands beside them.
#include "tests/random/idioms/Shuffled.h"

namespace wavefold::test {
namespace {

/// __shfl. Position is below Width.
Value picked(const Value &X, const Value &Position, unsigned Width) {
  return {fill("__shfl($0, $1, $2)", {X, Position, Width}),
          MEANS(permute(T, X.Of, MEANS(T.Lane - T.Lane % Width + Position(T))))};
}

enum class Combiner { Add, Max, Min, Or };

Value combined(Combiner How, const Value &X, const Value &Y) {
  const Value All[] = {{fill("$0 + $1", {X, Y}), MEANS(X(T) + Y(T))},
                       {fill("$0 > $1 ? $0 : $1", {X, Y}), MEANS(std::max(X(T), Y(T)))},
                       {fill("$0 < $1 ? $0 : $1", {X, Y}), MEANS(std::min(X(T), Y(T)))},
                       {fill("$0 | $1", {X, Y}), MEANS(X(T) | Y(T))}};
  return All[unsigned(How)];
}

IDIOM(shuffleOnce) { return anyShuffle(G, G.varying()); }

IDIOM(shuffleIntoOperation) {
  Value Moved = G.let(anyShuffle(G, G.varying()));
  Value Other = G.word();
  bool MovedFirst = G.oneIn(2);
  Value X = MovedFirst ? Moved : Other, Y = MovedFirst ? Other : Moved;
  Value Result = G.pick<Value>(
      {combined(G.pick({Combiner::Add, Combiner::Max, Combiner::Min, Combiner::Or}), X, Y),
       {fill("$0 - $1", {X, Y}), MEANS(X(T) - Y(T))},
       {fill("$0 << $1 % 32", {X, Y}), MEANS(X(T) << Y(T) % 32)},
       {fill("$0 >> $1 % 32", {X, Y}), MEANS(X(T) >> Y(T) % 32)},
       {fill("$0 * 8 + $1", {X, Y}), MEANS(X(T) * 8 + Y(T))},
       {fill("u32((u64($0) * $1 + $1) >> 20)", {X, Y}),
        MEANS((uint64_t(uint32_t(X(T))) * uint32_t(Y(T)) + uint32_t(Y(T))) >> 20)},
       {fill("u32(double($0) / 2) ^ $1", {X, Y}), MEANS(uint32_t(X(T)) / 2 ^ Y(T))},
       {fill("$0 < $1 ? 3u : $0", {X, Y}), MEANS(X(T) < Y(T) ? 3 : X(T))}});
  if (llvm::StringRef(Result.Text).contains("double("))
    G.noteProduct();
  return Result;
}

IDIOM(shuffleWide) {
  Value High = G.varying(), Low = G.varying();
  Value X = G.let({fill("u64($0) << 32 | $1", {High, Low}), MEANS(High(T) << 32 | Low(T))}, "u64");
  Value Sum = G.let(combined(Combiner::Add, X, G.let(anyShuffle(G, X), "u64")), "u64");
  return {fill("u32($0 >> 32) ^ u32($0)", {Sum}), MEANS(Sum(T) >> 32 ^ Sum(T))};
}

IDIOM(shuffleByLane) {
  Value X = G.varying(), Lane = G.laneLike();
  unsigned Width = G.width(), K = G.below(Width), Odd = G.below(8) | 1;
  Value Index = G.pick<Value>({{fill("$0", {K}), MEANS(K)},
                               {fill("$0 + $1", {Lane, K}), MEANS(Lane(T) + K)},
                               {fill("$1 - $0", {Lane, K}), MEANS(K - Lane(T))},
                               {fill("~$0", {Lane}), MEANS(~Lane(T))},
                               {fill("$0 & $1", {Lane, K}), MEANS(Lane(T) & K)},
                               {fill("$0 | $1", {Lane, K}), MEANS(Lane(T) | K)},
                               {fill("$0 / 2", {Lane}), MEANS(Lane(T) / 2)},
                               {fill("$0 * $1", {Lane, Odd}), MEANS(Lane(T) * Odd)}});
  return picked(X, {fill("$0 % $1", {Index, Width}), MEANS(Index(T) % Width)}, Width);
}

IDIOM(shuffleByData) {
  Value X = G.varying(), Index = G.varying();
  unsigned Width = G.width();
  return picked(X, {fill("$0 % $1", {Index, Width}), MEANS(Index(T) % Width)}, Width);
}

IDIOM(shuffleReadBySome) {
  Value Moved = G.let(anyShuffle(G, G.varying())), Reads = G.idCondition(), Other = G.word();
  if (G.oneIn(3))
    G.storeIf(G.idCondition(), Moved);
  return {fill("$0 ? $1 : $2", {Reads, Moved, Other}), MEANS(Reads(T) ? Moved(T) : Other(T))};
}

IDIOM(shuffleOtherType) {
  const Type &Kind = anyType(G, /*WithStruct=*/true);
  return Kind.toWord(G.let(anyShuffle(G, Kind.random(G), Kind.isWord()), Kind.Name));
}

// Only the lanes that are read set the variable, to what may be uniform.
IDIOM(shuffleFromLeader) {
  const Type &Kind = anyType(G, /*WithStruct=*/true);
  Value Word = G.oneIn(3) ? G.word() : Value{"u0", variable(FirstUniform)};
  if (G.oneIn(3))
    Word = {"__atomic_load_n(shared, __ATOMIC_RELAXED)", variable(FirstUniform)};
  Value Set = Kind.fromWords(Word, Word);
  unsigned Width = std::min(G.oneIn(2) ? G.waveSize() : G.width(), G.reach());
  unsigned Leader = G.oneIn(2) ? 0 : G.below(Width), Half = Width / 2;
  bool FromHalf = G.oneIn(3);
  Value Lane = G.pick<Value>({{"__lane_id()", MEANS(T.Lane)}, {"flat", MEANS(T.flat())}});
  Value Sets = FromHalf
                   ? Value{fill("$0 % $1 < $2", {Lane, Width, Half}), MEANS(T.Lane % Width < Half)}
                   : Value{fill("$0 % $1 == $2", {Lane, Width, Leader}), nullptr};
  std::string Move =
      FromHalf ? fill("__shfl_xor(w, $0)", {Half}) : fill("__shfl(w, $0, $1)", {Leader, Width});
  Meaning Source = MEANS(FromHalf ? T.Lane ^ Half : T.Lane - T.Lane % Width + Leader);
  Value Got =
      Kind.toWord(G.let({fill("{ $0 x; if $1 x = $2; eachWord(x, [](u32 w) { return $3; }); }",
                              {Kind.Name, Sets, Set, Move}),
                         MEANS(permute(T, Set.Of, Source))},
                        Kind.Name));
  return FromHalf ? Value{fill("$0 ? 1 : $1", {Sets, Got}), MEANS(Sets(T) ? 1 : Got(T))} : Got;
}

IDIOM(shuffleInCalledFunction) {
  Value X = G.varying(), Moved = anyShuffle(G, {"x", X.Of});
  return G.let({fill("[](u32 x) __attribute__((noinline)) { return x + $0; }($1)", {Moved, X}),
                MEANS(X(T) + Moved(T))});
}

// The call follows a branch, and its argument comes from memory or a transcendental instruction.
IDIOM(shuffleInCallOfLateValue) {
  Value Calls = G.let(G.oneIn(2) ? G.idCondition() : G.condition()), Word = G.varying();
  Value X = G.let(G.pick<Value>({{fill("in[$0 % 8]", {Word}), MEANS(T.Wave.In[Word(T) % 8])},
                                 {fill("as<u32>(__builtin_amdgcn_exp2f(float($0 % 8)))", {Word}),
                                  MEANS((127 + Word(T) % 8) << 23)}}));
  Value Moved =
      shuffled(Xor, {"x", MEANS(Calls(T) ? X(T) : 0)}, G.pick({1, 16, 16, 24}), G.waveSize());
  return G.let({fill("$0 ? [](u32 x) __attribute__((noinline)) { return x + $1; }($2) : $2",
                     {Calls, Moved, X}),
                MEANS(X(T) + (Calls(T) ? Moved(T) : 0))});
}

// The assembly has no wait states of its own, as a value from LDS needs none.
IDIOM(shuffleIntoAssembly) {
  Value Moved = G.let(shuffled(Xor, G.varying(), 1 + G.below(15), G.waveSize()));
  return G.let(
      {fill("neighbourByAssembly($0)", {Moved}), MEANS(permute(T, Moved.Of, MEANS(T.Lane ^ 1)))});
}

IDIOM(shuffleOutOfAssembly) {
  Value X = G.varying();
  X = G.let(
      {fill(R"({ u32 y; asm("v_not_b32 %0, %1" : "=v"(y) : "v"($0)); y; })", {X}), MEANS(~X(T))});
  unsigned Position = G.below(G.waveSize());
  return G.oneIn(2) ? anyShuffle(G, X)
                    : picked(X, {fill("$0", {Position}), MEANS(Position)}, G.waveSize());
}

} // namespace
} // namespace wavefold::test
