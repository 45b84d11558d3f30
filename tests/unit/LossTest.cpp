#include "backend-passes/trial/Loss.h"

#include <gtest/gtest.h>

using namespace wavefold;

namespace {

/// So many independent additions, perhaps in a loop, and perhaps after a load that they wait for.
struct Stretch {
  unsigned Additions;
  bool IsLoop, Loads = false;
};

assembly::Estimate estimateOf(std::initializer_list<Stretch> Stretches) {
  assembly::ListedFunction Code;
  for (const Stretch &Each : Stretches) {
    assembly::ListedBlock &Block = Code.Blocks.emplace_back();
    Block.FirstLine = Code.Lines.size();
    if (Each.Loads)
      Code.Lines.insert(Code.Lines.end(),
                        {"global_load_b32 v2, v[2:3], off", "s_waitcnt vmcnt(0)"});
    Code.Lines.insert(Code.Lines.end(), Each.Additions, "v_add_f32_e32 v0, v1, v1");
    Block.LineCount = Code.Lines.size() - Block.FirstLine;
    Block.LoopDepth = Each.IsLoop;
    Block.InnerLoop = Each.IsLoop ? std::to_string(Block.FirstLine) : "";
  }
  return {Code, {"gfx1100", 32}};
}

std::string lossBetween(std::initializer_list<Stretch> Stock, std::initializer_list<Stretch> Ours) {
  return lossOfCycles(estimateOf(Stock), estimateOf(Ours), /*MovesLanes=*/true).Text;
}

} // namespace

TEST(Loss, OneLoopsGainDoesNotPayForAnothersLoss) {
  EXPECT_EQ(lossBetween({{30, true}, {20, true}}, {{33, true}, {10, true}}),
            "add 3 cycles of the vector unit to each turn of a loop");
}

TEST(Loss, LoopsMayChangePlaces) {
  EXPECT_EQ(lossBetween({{30, true}, {20, true}}, {{19, true}, {30, true}}), "");
}

TEST(Loss, ASmallLoopMayGrowBesideALargeOne) {
  EXPECT_EQ(lossBetween({{200, true}, {5, true}}, {{150, true}, {6, true}}), "");
}

TEST(Loss, ALoopMayNeverRun) {
  EXPECT_EQ(lossBetween({{100, false}, {100, true, true}}, {{110, false}, {50, true}}),
            "raise the latency cycles from 100 to 110");
}
