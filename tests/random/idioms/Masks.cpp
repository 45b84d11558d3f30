// Ballots, ranks and conditions on the lane id.
#include "tests/random/Generator.h"

using llvm::popcount;

namespace wavefold::test {
namespace {

uint64_t lowBits(unsigned Count) { return (1ull << Count) - 1; }

Value anyMask(Generator &G) {
  if (G.oneIn(4))
    return G.let({G.pick({"wavefold::active_mask()", "__ballot(1)"}), MEANS(T.exec())}, "u64");
  if (G.oneIn(4)) {
    Value High = G.word(), Low = G.word();
    return G.let({fill("u64($0) << 32 | $1", {High, Low}), MEANS(High(T) << 32 | Low(T))}, "u64");
  }
  Value Votes = G.condition();
  return G.let({fill("__ballot($0)", {Votes}), MEANS(ballot(T, Votes.Of))}, "u64");
}

IDIOM(maskBits) {
  Value Mask = anyMask(G);
  unsigned Shift = G.pick({0u, 32u, G.below(64)});
  return G.pick<Value>({{fill("u32($0 >> $1)", {Mask, Shift}), MEANS(Mask(T) >> Shift)},
                        {fill("__popcll($0)", {Mask}), MEANS(popcount(Mask(T)))},
                        {fill("u32($0 != 0)", {Mask}), MEANS(Mask(T) != 0)}});
}

IDIOM(maskExecHalf) {
  if (G.waveSize() == 64 && G.oneIn(2))
    return {"__builtin_amdgcn_read_exec_hi()", MEANS(T.exec() >> 32)};
  return {"u32(__builtin_amdgcn_read_exec())", MEANS(T.exec())};
}

IDIOM(maskRank) {
  Value Mask = anyMask(G), Lane = G.laneLike(), Base = G.word();
  Value Counted =
      G.pick<Value>({{fill("(1ull << $0) - 1", {Lane}), MEANS(lowBits(Lane(T)))},
                     {fill("~(~0ull << $0)", {Lane}), MEANS(lowBits(Lane(T)))},
                     {fill("(2ull << $0) - 1", {Lane}), MEANS(lowBits(Lane(T)) * 2 + 1)},
                     {fill("~0ull >> (63 - $0)", {Lane}), MEANS(lowBits(Lane(T)) * 2 + 1)},
                     {fill("~0ull << $0", {Lane}), MEANS(~lowBits(Lane(T)))},
                     {fill("(1u << $0 % 32) - 1", {Lane}), MEANS(lowBits(Lane(T) % 32))}});
  return {fill("$0 + __popcll($1 & $2)", {Base, Mask, Counted}),
          MEANS(Base(T) + popcount(Mask(T) & Counted(T)))};
}

IDIOM(maskCountBelow) {
  Value Mask = G.oneIn(2) ? anyMask(G) : Value{"~0ull", MEANS(~0ull)};
  Value Base = G.oneIn(2) ? G.word() : Value{"0", MEANS(0)};
  Value Low = {fill("__builtin_amdgcn_mbcnt_lo(u32($0), $1)", {Mask, Base}),
               MEANS(Base(T) + popcount(uint32_t(Mask(T) & lowBits(T.Lane))))};
  return G.pick<Value>({Low,
                        {fill("__builtin_amdgcn_mbcnt_hi($0 >> 32, $1)", {Mask, Low}),
                         MEANS(Base(T) + popcount(Mask(T) & lowBits(T.Lane)))}});
}

IDIOM(maskOwnBit) {
  Value Mask = anyMask(G), Lane = G.laneLike(), X = G.word(), Y = G.word();
  unsigned Shift = G.pick({0, 0, 1, 5});
  const char *Pattern = G.pick({"$0 >> $1 >> $2 & 1 ? $3 : $4", "$0 >> $1 & 1ull << $2 ? $3 : $4"});
  return {fill(Pattern, {Mask, Shift, Lane, X, Y}),
          MEANS(Mask(T) >> Shift >> Lane(T) & 1 ? X(T) : Y(T))};
}

IDIOM(maskSelectByLane) {
  Value Holds = G.idCondition(), X = G.word(), Y = G.word();
  return {fill("$0 ? $1 : $2", {Holds, X, Y}), MEANS(Holds(T) ? X(T) : Y(T))};
}

IDIOM(maskBallotOfLanes) {
  Value Holds = G.idCondition();
  unsigned Shift = G.pick({0, 32});
  return {fill("u32(__ballot($0) >> $1)", {Holds, Shift}), MEANS(ballot(T, Holds.Of) >> Shift)};
}

IDIOM(maskFirstLane) {
  Value X = G.varying();
  return {fill("u32(__builtin_amdgcn_readfirstlane($0))", {X}),
          MEANS(X(T.at(llvm::countr_zero(T.exec()))))};
}

// Each lane keeps the vote of the turn in which it left the loop, and then votes on that.
IDIOM(maskVoteLeavesLoop) {
  Value Turns = G.varying(), Bits = G.oneIn(3) ? G.varying() : Value{"u0", variable(FirstUniform)};
  bool AsksForNone = G.oneIn(2);
  Value Last =
      G.let({fill("{ bool vote; u32 turn = 0; do vote = __ballot($0 >> turn & 1) $2 0; "
                  "while (turn++ < $1 % 4); vote; }",
                  {Bits, Turns, AsksForNone ? "==" : "!="}),
             [=](Thread T) {
               unsigned Turn = Turns(T) % 4;
               return !ballot(T, MEANS(Turns(T) % 4 >= Turn && Bits(T) >> Turn & 1)) == AsksForNone;
             }},
            "bool");
  return G.let(G.pick<Value>(
      {{fill("__ballot($0) != 0", {Last}), MEANS(ballot(T, Last.Of) != 0)},
       {fill("__ballot($0) == 0", {Last}), MEANS(ballot(T, Last.Of) == 0)},
       {fill("__popcll(__ballot($0))", {Last}), MEANS(llvm::popcount(ballot(T, Last.Of)))}}));
}

} // namespace
} // namespace wavefold::test
