// Whole reductions and scans, and near misses that must not be taken for them.
#include "tests/random/idioms/Shuffled.h"

#include "llvm/ADT/APFloat.h"

using namespace llvm;

namespace wavefold::test {
namespace {

enum Operation { Add, Max, Min, Subtract, And, Or, ExclusiveOr };

uint64_t floatResult(Operation Op, const fltSemantics &Format, const APInt &A, const APInt &B) {
  APFloat X(Format, A), Y(Format, B);
  APFloat Result = Op == Add        ? X + Y
                   : Op == Subtract ? X - Y
                   : Op == Max      ? maximum(X, Y)
                                    : minimum(X, Y);
  return Result.bitcastToAPInt().getZExtValue();
}

uint64_t resultOf(Operation Op, const Type &Kind, uint64_t Left, uint64_t Right) {
  APInt A(Kind.Bits, Left), B(Kind.Bits, Right);
  if (Kind.Float) {
    uint64_t Parts = 0;
    unsigned Size = APFloat::getSizeInBits(*Kind.Float);
    for (unsigned At = 0; At < Kind.Bits; At += Size)
      Parts |= floatResult(Op, *Kind.Float, A.extractBits(Size, At), B.extractBits(Size, At)) << At;
    return Parts;
  }
  bool IsLess = Kind.IsSigned ? A.slt(B) : A.ult(B);
  const APInt Results[] = {A + B, IsLess ? B : A, IsLess ? A : B, A - B, A & B, A | B, A ^ B};
  return Results[Op].getZExtValue();
}

/// The steps of one reduction or scan.
struct Steps {
  explicit Steps(Generator &G)
      : G(G), Kind(anyType(G)), Width(G.oneIn(2) ? G.waveSize() : G.width()),
        Op(G.oneIn(2) ? Add : Operation(G.below(Kind.Float ? And : ExclusiveOr + 1))),
        ShuffleWidth(G.oneIn(3) ? G.waveSize() : Width) {}

  /// One time in six, a step is left out, repeated, or out of turn.
  std::vector<unsigned> distances(bool Rising) const {
    std::vector<unsigned> All;
    for (unsigned Step = 1; Step < Width; Step *= 2)
      All.push_back(Rising ? Step : Width / 2 / Step);
    auto Any = All.begin() + G.below(All.size());
    unsigned Miss = G.below(18);
    if (Miss == 0)
      All.erase(Any);
    else if (Miss == 1)
      All.insert(Any, unsigned(*Any));
    else if (Miss == 2)
      std::swap(*Any, All.front());
    return All;
  }

  Value combined(const Value &X, const Value &Y) const {
    const char *Patterns[] = {"$2($0 + $1)",
                              "$2(__builtin_elementwise_max($0, $1))",
                              "$2(__builtin_elementwise_min($0, $1))",
                              "$2($0 - $1)",
                              "$2($0 & $1)",
                              "$2($0 | $1)",
                              "$2($0 ^ $1)"};
    return {fill(Patterns[Op], {X, Y, Kind.Name}),
            [X, Y, Op = Op, Kind = Kind](Thread T) { return resultOf(Op, Kind, X(T), Y(T)); }};
  }

  Value moved(Direction Way, const Value &X, unsigned Distance) const {
    return G.let(shuffled(Way, X, Distance, ShuffleWidth, Kind.isWord()), Kind.Name);
  }

  /// Now and then a partial result is used too.
  Value keep(const Value &X) const {
    Value Kept = G.let(X, Kind.Name);
    if (G.oneIn(24))
      G.storeIf(G.idCondition(), Kind.toWord(Kept));
    return Kept;
  }

  Value broadcast(const Value &X, unsigned Position) const {
    unsigned Size = Width;
    return G.let(
        {fill("eachWord($0, [](u32 w) { return __shfl(w, $1, $2); })", {X, Position, Size}),
         MEANS(permute(T, X.Of, MEANS(T.Lane - T.Lane % Size + Position)))},
        Kind.Name);
  }

  /// One or several reductions, in step with each other.
  Value reduce(Direction Way, bool Broadcasts = false) const {
    std::vector<Value> Totals(G.pick({1, 1, 1, 2, 3}));
    for (Value &X : Totals)
      X = Kind.random(G);
    for (unsigned Distance : distances(G.oneIn(3)))
      for (Value &X : Totals)
        X = keep(combined(X, moved(Way, X, Distance)));
    Value Result = G.word();
    for (const Value &X : Totals) {
      Value Word = Kind.toWord(Broadcasts ? broadcast(X, Way == Up ? Width - 1 : 0) : X);
      Result = {fill("$0 + $1", {Result, Word}), MEANS(uint32_t(Result(T) + Word(T)))};
    }
    return Result;
  }

  Generator &G;
  const Type &Kind;
  const unsigned Width;
  const Operation Op;
  const unsigned ShuffleWidth;
};

IDIOM(reduceButterfly) { return Steps(G).reduce(Xor); }

IDIOM(reduceAndBroadcast) { return Steps(G).reduce(G.pick({Down, Down, Up, Xor}), true); }

IDIOM(reduceToLeader) {
  Steps Tree(G);
  Value Total = Tree.reduce(G.pick({Down, Down, Xor}));
  Value Lane = G.laneLike(), Other = G.word();
  unsigned Width = Tree.Width, Leader = G.oneIn(8);
  Value Leads = G.pick<Value>(
      {{fill("$0 % $1 == $2", {Lane, Width, Leader}), MEANS(Lane(T) % Width == Leader)},
       {fill("threadIdx.x % $0 == 0", {Width}), MEANS(T.id().X % Width == 0)},
       {"(threadIdx.x == 0)", MEANS(T.id().X == 0)}});
  if (G.oneIn(2))
    return {fill("$0 ? $1 : $2", {Leads, Total, Other}), MEANS(Leads(T) ? Total(T) : Other(T))};
  G.storeIf(Leads, Total);
  return Other;
}

// Now and then the guard is off by one, so that a lane without a source uses its own value.
IDIOM(reduceByScan) {
  Steps Scan(G);
  Value First = Scan.Kind.random(G), X = First, Lane = G.laneLike();
  unsigned Width = Scan.Width, Slack = G.oneIn(8), Form = G.below(5);
  Value Zero = Scan.Kind.fromWords({"0u", MEANS(0)}, {"0u", MEANS(0)});
  for (unsigned Distance : Scan.distances(!G.oneIn(6))) {
    unsigned From = Distance - Slack;
    Value Has = {
        fill(G.pick({"$0 % $1 >= $2", "int($0 & ($1 - 1)) - int($2) >= 0"}), {Lane, Width, From}),
        MEANS(Lane(T) % Width >= From)};
    auto Guarded = [&](const Value &Taken, const Value &Otherwise) -> Value {
      return {fill("$0 ? $1 : $2", {Has, Taken, Otherwise}),
              MEANS(Has(T) ? Taken(T) : Otherwise(T))};
    };
    Value Before = Scan.moved(Up, X, Distance);
    X = Scan.keep(Form == 0   ? Scan.combined(X, Before)
                  : Form == 1 ? Scan.combined(X, Guarded(Before, Zero))
                              : Guarded(Scan.combined(X, Before), X));
  }
  Value Own = Scan.Kind.toWord(First), Inclusive = Scan.Kind.toWord(X);
  switch (G.below(5)) {
  case 0:
    return {fill("$0 - $1", {Inclusive, Own}), MEANS(Inclusive(T) - Own(T))};
  case 1:
    return Scan.Kind.toWord(Scan.moved(Up, X, 1));
  case 2: {
    Value Total = Scan.Kind.toWord(Scan.broadcast(X, Width - 1));
    return G.oneIn(2) ? Total
                      : Value{fill("$0 ^ $1", {Inclusive, Total}), MEANS(Inclusive(T) ^ Total(T))};
  }
  default:
    return Inclusive;
  }
}

// Only a wave without NaNs and -0 may take the plain maximum, so a few lanes in some waves hold one.
IDIOM(reduceByComparing) {
  Value Word = G.varying();
  unsigned Odd = G.pick({0x7fc00000u, 0x80000000u, 0u}), Rarity = G.pick({3, 64, 256});
  unsigned Mask = G.pick({0xbfffffffu, 0x3fffffffu, 0x80000000u});
  Value X = G.let({fill("as<float>($0 % $1 ? $0 & $2 : $3)", {Word, Rarity, Mask, Odd}),
                   MEANS(Word(T) % Rarity ? Word(T) & Mask : Odd)},
                  "float");
  unsigned Width = G.oneIn(2) ? G.waveSize() : G.width(), Test = G.below(4);
  bool OwnFirst = G.oneIn(2);
  for (unsigned Distance = Width / 2; Distance > 0; Distance /= 2) {
    Value Other = G.let(shuffled(Xor, X, Distance, Width), "float");
    Value A = OwnFirst ? X : Other, B = OwnFirst ? Other : X;
    auto Chosen = [=](Thread T) {
      float Left = bit_cast<float>(uint32_t(A(T))), Right = bit_cast<float>(uint32_t(B(T)));
      return std::array{(Left > Right), (Left < Right), Left >= Right, Left <= Right}[Test] ? A(T)
                                                                                            : B(T);
    };
    X = G.let({fill("$0 $2 $1 ? $0 : $1", {A, B, std::array{">", "<", ">=", "<="}[Test]}), Chosen},
              "float");
  }
  return {fill("as<u32>($0)", {X}), X.Of};
}

IDIOM(reduceToIndexOfMaximum) {
  Value X = G.varying(), Index = G.varying();
  X = G.let({fill("$0 % 8", {X}), MEANS(X(T) % 8)});
  unsigned Width = G.width();
  for (unsigned Distance = Width / 2; Distance > 0; Distance /= 2) {
    Value Other = G.let(shuffled(Xor, X, Distance, Width));
    Value Where = G.let(shuffled(Xor, Index, Distance, Width));
    Meaning Wins = MEANS(Other(T) > X(T) || (Other(T) == X(T) && Where(T) < Index(T)));
    Value Best = G.let({X.Text, MEANS(Wins(T) ? Other(T) : X(T))});
    Value BestIndex = G.let({Index.Text, MEANS(Wins(T) ? Where(T) : Index(T))});
    G.line("if " +
           fill("float($0) > float($1) || (float($0) == float($1) && $2 < $3)",
                {Other, X, Where, Index}) +
           fill("$0 = $1, $2 = $3", {Best, Other, BestIndex, Where}) + ";");
    X = Best, Index = BestIndex;
  }
  return Index;
}

} // namespace
} // namespace wavefold::test
