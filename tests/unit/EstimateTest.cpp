#include "isa/Estimate.h"

#include <gtest/gtest.h>

using namespace wavefold::assembly;

static ListedFunction oneBlock(std::vector<std::string> Lines, unsigned LoopDepth = 0) {
  ListedFunction Code;
  Code.Blocks = {{{}, LoopDepth, 0, Lines.size()}};
  Code.Lines = std::move(Lines);
  return Code;
}

static Cycles onRdna(std::vector<std::string> Lines, unsigned WaveSize = 32) {
  return Estimate(oneBlock(std::move(Lines)), {"gfx1100", WaveSize}).once();
}

TEST(Estimate, AnInstructionWaitsForItsOperandAndNoOther) {
  Cycles Chain = onRdna({"v_add_f32 v0, v1, v1", "v_add_f32 v2, v0, v1"});
  Cycles Apart = onRdna({"v_add_f32 v0, v1, v1", "v_add_f32 v2, v3, v1"});
  EXPECT_EQ(Chain.Latency, 6u);
  EXPECT_EQ(Apart.Latency, 2u);
  EXPECT_EQ(Chain.issue(), Apart.issue());
}

TEST(Estimate, LoadsInFlightOverlap) {
  const std::string Load = "global_load_b32 v0, v1, s[0:1]", Wait = "s_waitcnt vmcnt(0)";
  uint64_t One = onRdna({Load, Wait}).Latency;
  EXPECT_EQ(onRdna({Load, Load, Wait}).Latency, One + 1);
  EXPECT_EQ(onRdna({Load, Wait, Load, Wait}).Latency, 2 * One);
  EXPECT_EQ(onRdna({Load, "s_waitcnt lgkmcnt(0)"}).Latency, 2u);
}

TEST(Estimate, IssueIsThatOfTheBusiestUnit) {
  const std::string Vector = "v_mov_b32 v0, 0", Scalar = "s_mov_b32 s0, 0";
  EXPECT_EQ(onRdna({Vector, Vector, Scalar}).issue(), 2u);
  EXPECT_EQ(onRdna({Vector, Scalar, Scalar, Scalar}).issue(), 3u);
  EXPECT_EQ(onRdna({Vector, Vector, Scalar}, 64).issue(), 4u);
}

TEST(Estimate, AMultiplyIsSlowOnlyBeforeCdna2) {
  ListedFunction Multiply = oneBlock({"v_mul_lo_u32 v0, v1, v2"});
  EXPECT_EQ(Estimate(Multiply, {"gfx900", 64}).once().issue(), 16u);
  EXPECT_EQ(Estimate(Multiply, {"gfx942", 64}).once().issue(), 4u);
}

TEST(Estimate, WaitStatesTakeTimeAndHoldNoUnit) {
  Cycles Nops = Estimate(oneBlock({"s_nop 2"}), {"gfx942", 64}).once();
  EXPECT_EQ(Nops.Latency, 12u);
  EXPECT_EQ(Nops.issue(), 0u);
}

TEST(Estimate, LoopsCountOftenAndFallbacksNever) {
  ListedFunction Loop = oneBlock({"v_mov_b32 v0, 0"}, 2);
  EXPECT_EQ(Estimate(Loop, {"gfx1100", 32}).once().issue(), 1u);
  EXPECT_EQ(Estimate(Loop, {"gfx1100", 32}).looped().issue(), LoopTurns * LoopTurns);
  Loop.Blocks.front().IsFallback = true;
  EXPECT_EQ(Estimate(Loop, {"gfx1100", 32}).looped().issue(), 0u);
}
