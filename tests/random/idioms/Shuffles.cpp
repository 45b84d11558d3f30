// Shuffles with constant distances and widths, and the reductions and scans made of them.
#include "tests/random/Generator.h"

namespace wavefold::test {
namespace {

enum Direction { Up, Down, Xor };

unsigned sourceLane(Direction Way, unsigned Lane, unsigned Distance, unsigned Width) {
  unsigned Position = Lane % Width;
  if (Way == Up)
    return Position >= Distance ? Lane - Distance : Lane;
  if (Way == Down)
    return Position + Distance < Width ? Lane + Distance : Lane;
  return (Lane ^ Distance) / Width <= Lane / Width ? Lane ^ Distance : Lane;
}

Value shuffled(Direction Way, const Value &X, unsigned Distance, unsigned Width) {
  const char *Names[] = {"__shfl_up", "__shfl_down", "__shfl_xor"};
  return {fill("$0($1, $2, $3)", {Names[Way], X, Distance, Width}),
          MEANS(permute(T, X.Of, MEANS(sourceLane(Way, T.Lane, Distance, Width))))};
}

/// __shfl. Position is below Width.
Value picked(const Value &X, const Value &Position, unsigned Width) {
  return {fill("__shfl($0, $1, $2)", {X, Position, Width}),
          MEANS(permute(T, X.Of, MEANS(T.Lane - T.Lane % Width + Position(T))))};
}

Value anyShuffle(Generator &G, const Value &X) {
  Direction Way = G.pick({Up, Down, Xor});
  unsigned Width = G.width();
  return shuffled(Way, X, G.below(G.oneIn(5) ? G.waveSize() : Width), Width);
}

enum Combiner { Add, Max, Min, Or };

Value combined(Combiner How, const Value &X, const Value &Y) {
  const Value All[] = {{fill("$0 + $1", {X, Y}), MEANS(X(T) + Y(T))},
                       {fill("$0 > $1 ? $0 : $1", {X, Y}), MEANS(std::max(X(T), Y(T)))},
                       {fill("$0 < $1 ? $0 : $1", {X, Y}), MEANS(std::min(X(T), Y(T)))},
                       {fill("$0 | $1", {X, Y}), MEANS(X(T) | Y(T))}};
  return All[How];
}

Value reduced(Generator &G, Value X, Direction Way, unsigned Width, Combiner How,
              const char *Type) {
  bool Rising = G.oneIn(3);
  for (unsigned Step = 1; Step < Width; Step *= 2) {
    Value Other = G.let(shuffled(Way, X, Rising ? Step : Width / 2 / Step, Width), Type);
    X = G.let(combined(How, X, Other), Type);
  }
  return X;
}

IDIOM(shuffleOnce) { return anyShuffle(G, G.varying()); }

IDIOM(shuffleIntoOperation) {
  Value Moved = G.let(anyShuffle(G, G.varying()));
  Value Other = G.word();
  bool MovedFirst = G.oneIn(2);
  Value X = MovedFirst ? Moved : Other, Y = MovedFirst ? Other : Moved;
  return G.pick<Value>(
      {combined(G.pick({Add, Max, Min, Or}), X, Y),
       {fill("$0 - $1", {X, Y}), MEANS(X(T) - Y(T))},
       {fill("$0 << $1 % 32", {X, Y}), MEANS(X(T) << Y(T) % 32)},
       {fill("$0 >> $1 % 32", {X, Y}), MEANS(X(T) >> Y(T) % 32)},
       {fill("$0 * 8 + $1", {X, Y}), MEANS(X(T) * 8 + Y(T))},
       {fill("u32((u64($0) * $1 + $1) >> 20)", {X, Y}),
        MEANS((uint64_t(uint32_t(X(T))) * uint32_t(Y(T)) + uint32_t(Y(T))) >> 20)},
       {fill("u32(double($0) / 2) ^ $1", {X, Y}), MEANS(uint32_t(X(T)) / 2 ^ Y(T))},
       {fill("$0 < $1 ? 3u : $0", {X, Y}), MEANS(X(T) < Y(T) ? 3 : X(T))}});
}

IDIOM(shuffleWide) {
  Value High = G.varying(), Low = G.varying();
  Value X = G.let({fill("u64($0) << 32 | $1", {High, Low}), MEANS(High(T) << 32 | Low(T))}, "u64");
  Value Sum = G.let(combined(Add, X, G.let(anyShuffle(G, X), "u64")), "u64");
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

IDIOM(shuffleButterfly) {
  return reduced(G, G.varying(), Xor, G.width(), G.pick({Add, Max, Min, Or}), "u32");
}

// The sum of 64 numbers below 2^16 is exact as a float.
IDIOM(shuffleFloatSum) {
  Value X = G.varying();
  X = G.let({fill("$0 & 0xffff", {X}), MEANS(X(T) & 0xffff)}, "float");
  Value Sum = reduced(G, X, G.pick({Xor, Down}), G.width(), Add, "float");
  return {fill("u32($0)", {Sum}), Sum.Of};
}

IDIOM(shuffleReduceToLeader) {
  unsigned Width = G.width();
  Value Total = reduced(G, G.varying(), Down, Width, G.pick({Add, Max, Min}), "u32");
  Value Lane = G.laneLike(), Other = G.word();
  Value Leads = {fill("$0 % $1 == 0", {Lane, Width}), MEANS(Lane(T) % Width == 0)};
  if (G.oneIn(2))
    return {fill("$0 ? $1 : $2", {Leads, Total, Other}), MEANS(Leads(T) ? Total(T) : Other(T))};
  G.storeIf(Leads, Total);
  return Other;
}

IDIOM(shuffleReadBySome) {
  Value Moved = G.let(anyShuffle(G, G.varying())), Reads = G.idCondition(), Other = G.word();
  if (G.oneIn(3))
    G.storeIf(G.idCondition(), Moved);
  return {fill("$0 ? $1 : $2", {Reads, Moved, Other}), MEANS(Reads(T) ? Moved(T) : Other(T))};
}

// Now and then the guard is off by one, so that a lane without a source uses its own value.
IDIOM(shuffleGuardedScan) {
  Value X = G.varying(), Lane = G.laneLike();
  unsigned Width = G.width(), Slack = G.oneIn(6);
  Combiner How = G.pick({Add, Add, Max, Min});
  for (unsigned Distance = 1; Distance < Width; Distance *= 2) {
    Value Step = combined(How, X, G.let(shuffled(Up, X, Distance, Width)));
    unsigned First = Distance - Slack;
    X = G.let({fill("$0 % $1 >= $2 ? $3 : $4", {Lane, Width, First, Step, X}),
               MEANS(Lane(T) % Width >= First ? Step(T) : X(T))});
  }
  return X;
}

} // namespace
} // namespace wavefold::test
