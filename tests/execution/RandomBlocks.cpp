// Random trees, atomics and barriers give stock's bits, and no race that stock lacks. Only stock Clang
// can say which products are fused. Each --gtest_repeat draws new kernels.
#include "executor/observers/Races.h"
#include "tests/execution/blocks/Kernels.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavefold::test {
namespace {

struct BlockRun {
  BlockRun(const Program &Code, StringRef Name, const Launch &Shape, const Words &In)
      : Ended(Code.launch(Name, Shape, {Out, In}, &Executed, &Races)) {}

  Words Out = Words(BlockOutputs, Unwritten);
  executor::Counts Executed;
  executor::RaceLog Races;
  testing::AssertionResult Ended;
};

using RandomBlocks = BuildTest;

TEST_P(RandomBlocks, KeepTheirBitsAndAddNoRace) {
  constexpr unsigned Count = 50;
  static unsigned NextSeed = 0;
  std::map<std::string, BlockKernel> Kernels;
  std::string Text = BlockPrelude;
  for (unsigned Index = 0; Index < Count; ++Index, ++NextSeed) {
    std::string Name = "k" + utostr(NextSeed);
    const BlockKernel &K = Kernels[Name] = randomBlockKernel(NextSeed);
    Text += formatv("extern \"C\" {0} __global__ void {1}(u32 *out, const u32 *in) {{\n{2}}\n",
                    K.Attributes, Name, K.Body);
  }
  Program Ours = program(Source::hip(Text)), Theirs = stockProgram(Source::hip(Text));
  ASSERT_EQ(Theirs.kernelNames().size(), Count);
  ASSERT_EQ(Ours.kernelNames().size(), Count);

  unsigned Compared = 0, FewerBarriers = 0, FewerScalars = 0;
  for (const auto &[Name, K] : Kernels)
    for (const Dim3 &Block : K.Blocks) {
      Words In = randomWords(2 * BlockCells, NextSeed + Compared);
      In.push_back(K.Size);
      Launch Shape(1, Block, K.DynamicLds);
      BlockRun Old(Theirs, Name, Shape, In);
      // A block may be too large for its arrays. A race in one dimension is the source's own.
      if (!Old.Ended || (!Old.Races.Races.empty() && Block.X == Block.volume()))
        continue;
      SCOPED_TRACE(Name + " in a block of " + Block.str() + " " + K.Attributes + "\n" + K.Body);
      BlockRun New(Ours, Name, Shape, In);
      ASSERT_TRUE(New.Ended);
      EXPECT_TRUE(sameWords(New.Out, Old.Out));
      EXPECT_TRUE(New.Races.Races.empty() || !Old.Races.Races.empty());
      ++Compared;
      FewerBarriers += New.Executed.Barriers < Old.Executed.Barriers;
      FewerScalars += New.Executed.Scalar < Old.Executed.Scalar * 0.7;
    }
  outs() << formatv("{0}: {1} launches of {2} kernels, {3} with fewer barriers\n", gpu().name(),
                    Compared, Count, FewerBarriers);
  EXPECT_GE(Compared, Count);
  EXPECT_GE(FewerBarriers, Count / 10);
  EXPECT_GE(FewerScalars, Count / 10);
}

WAVEFOLD_TEST_BUILDS(
    RandomBlocks, builds(gpusNamed("gfx900 gfx942 gfx950 gfx1030 gfx1030_w64 gfx1100 gfx1100_w64 "
                                   "gfx1201 gfx1201_w64 gfx1250"),
                         {Plugin}));

} // namespace
} // namespace wavefold::test
