#include "backend-passes/lanes/MovePlan.h"

#include <gtest/gtest.h>

using namespace wavefold;

/// The plan's moves, or "LDS".
static std::string plan(const char *CPU, int (*Source)(int Lane), const char *Features = "") {
  const auto &GPU = *wavefold::Target::get(CPU, Features);
  Permutation Wanted;
  for (unsigned Lane = 0; Lane < Wanted.size(); ++Lane)
    Wanted[Lane] = Lane < GPU.waveSize() ? Source(Lane) : ReadsAnything;
  const MovePlan *Plan = MovePlan::find(Wanted, GPU, /*MaySwap=*/true);
  return Plan ? Plan->describe() : "LDS";
}

TEST(MovePlan, UsesWhatTheTargetHas) {
  auto Xor4 = [](int L) { return L ^ 4; };
  EXPECT_EQ(plan("gfx1030", Xor4), "row_xmask");
  EXPECT_EQ(plan("gfx900", Xor4), "row_shr and row_shl");

  auto Xor16 = [](int L) { return L ^ 16; };
  EXPECT_EQ(plan("gfx1030", Xor16), "permlanex16");
  EXPECT_EQ(plan("gfx942", Xor16), "ds_swizzle");

  auto Xor32 = [](int L) { return L ^ 32; };
  EXPECT_EQ(plan("gfx1201", Xor32, "+wavefrontsize64"), "permlane64");
  EXPECT_EQ(plan("gfx942", Xor32), "LDS");

  auto RowLeader = [](int L) { return L & -16; };
  EXPECT_EQ(plan("gfx90a", RowLeader), "row_share");
  EXPECT_EQ(plan("gfx900", RowLeader), "ds_swizzle");

  EXPECT_EQ(plan("gfx942", [](int L) { return (L & 32) + 5; }), "ds_swizzle");

  auto Rotate = [](int L) { return (L + 1) % 64; };
  EXPECT_EQ(plan("gfx900", Rotate), "wave_rol");
  EXPECT_EQ(plan("gfx1100", [](int L) { return (L & -8) | (L * 3 & 7); }), "dpp8");
}

TEST(MovePlan, CostsNothingForTheIdentity) {
  EXPECT_EQ(plan("gfx900", [](int L) { return L; }), "the lane itself");
}

TEST(MovePlan, GainsFromLanesThatDoNotMatter) {
  EXPECT_EQ(plan("gfx900", [](int L) { return L < 8 ? L + 8 : ReadsAnything; }), "row_shl");
  EXPECT_EQ(plan("gfx900", [](int L) { return L % 16 < 2 ? ReadsZero : L - 2; }), "row_shr");
}

TEST(MovePlan, FindsEveryWave32Shift) {
  static int Distance;
  for (Distance = -31; Distance < 32; ++Distance) {
    std::string Moves =
        plan("gfx1030", [](int L) { return unsigned(L + Distance) < 32 ? L + Distance : L; });
    EXPECT_TRUE(Moves != "LDS" && Moves != "ds_swizzle") << Distance;
  }
}

TEST(MovePlan, GivesUpOnAScatteredPermutation) {
  EXPECT_EQ(plan("gfx900", [](int L) { return L * 37 % 64; }), "LDS");
}
