// Whole reductions and scans keep stock Clang's bits in full and partial waves, and cost less.
#include "tests/execution/ExecMasks.h"

#include <numeric>

using llvm::StringRef;

namespace wavefold::test {
namespace {

class Reductions : public BuildTest {
protected:
  const Source Kernels = Source::file("tests/execution/kernels/reductions.hip");
  const Program Ours = program(Kernels), Original = {Kernels, {gpu(), Stock}};

  static Words run(const Program &Code, StringRef Kernel, unsigned Threads, const Words &In,
                   executor::Counts *Executed = nullptr) {
    Words Out(192, Unwritten);
    EXPECT_TRUE(Code.launch(Kernel, {1, Threads}, {Out, In}, Executed)) << Kernel.str();
    return Out;
  }

  /// A shuffle cannot cross the halves of a wave64 on GFX10 and GFX11.
  static bool shufflesReachEveryLane() {
    return gpu().permuteSource(0, waveSize() - 1) == waveSize() - 1;
  }
};

TEST_P(Reductions, KeepStocksBits) {
  ASSERT_FALSE(Ours.kernelNames().empty());
  for (auto [Seed, Kernel] : llvm::enumerate(Ours.kernelNames())) {
    auto [All, Half, Most] = execMasks(waveSize(), Seed);
    for (uint64_t Exec : {All, Half, Most, All >> 1, All - 1, All >> waveSize() / 2})
      for (unsigned Threads : {waveSize(), waveSize() - 5}) {
        const Words In = valuesAndFlags(Exec);
        EXPECT_TRUE(sameWords(run(Ours, Kernel, Threads, In), run(Original, Kernel, Threads, In)))
            << Kernel << " of " << Threads << " threads under " << std::hex << Exec;
      }
  }
}

TEST_P(Reductions, AreNeverDearerInAFullWave) {
  const Words In = valuesAndFlags(~0ull);
  for (const std::string &Kernel : Ours.kernelNames()) {
    executor::Counts After, Before;
    run(Ours, Kernel, waveSize(), In, &After);
    run(Original, Kernel, waveSize(), In, &Before);
    EXPECT_LE(After.cost(), Before.cost()) << Kernel;
    if (StringRef(Kernel).starts_with("whole") && shufflesReachEveryLane())
      EXPECT_EQ(After.Lds, 0u) << Kernel;
  }
}

TEST_P(Reductions, GiveTheSumAndItsPrefixes) {
  if (!shufflesReachEveryLane())
    GTEST_SKIP() << "stock Clang gives no such sum here";
  const Words In = valuesAndFlags(~0ull);
  Words Prefixes(waveSize());
  std::partial_sum(In.begin(), In.begin() + waveSize(), Prefixes.begin());
  auto Lanes = [&](StringRef Kernel) {
    Words Out = run(Ours, Kernel, waveSize(), In);
    Out.resize(waveSize());
    return Out;
  };
  EXPECT_EQ(Lanes("whole_scan"), Prefixes);
  EXPECT_EQ(Lanes("whole_sum"), Words(waveSize(), Prefixes.back()));
  EXPECT_EQ(Lanes("whole_tree_broadcast"), Words(waveSize(), Prefixes.back()));
}

TEST_P(Reductions, MaximumPassesOverNaNsAndTellsZerosApart) {
  Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      float x = as<float>(in[threadIdx.x]);
      for (int d = warpSize / 2; d > 0; d /= 2) x = __builtin_fmaxf(x, __shfl_xor(x, d));
      out[threadIdx.x] = as<u32>(x);
    })");
  constexpr uint32_t Quiet = 0x7fc00000, Signalling = 0x7f800001, MinusZero = 0x80000000;
  for (auto [Most, Few] : {std::pair(Quiet, 0xc0000000), {Signalling, 0x3f800000}, {MinusZero, 0}})
    for (unsigned Threads : {waveSize(), 21u}) {
      Words In(64, Most);
      In[3] = In[35] = Few;
      EXPECT_EQ(run(program(Text), "k", Threads, In),
                run({Text, {gpu(), Stock}}, "k", Threads, In));
    }
}

// HIP's __hmax gives the other operand for a NaN, and the first for equal zeros.
// Stock computes each step's address once for all the sums, so no fallback may compute it again.
TEST_P(Reductions, ManySumsInAPartialWaveNeedNoMoreVectorInstructions) {
  Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      _Pragma("unroll") for (int row = 0; row < 8; ++row) {
        u32 x = in[row * 8 + threadIdx.x];
        _Pragma("unroll") for (int d = warpSize / 2; d > 0; d /= 2) x += __shfl_xor(x, d);
        if (threadIdx.x == 0) out[row] = x;
      }
    })");
  Words In(128);
  std::iota(In.begin(), In.end(), 1);
  executor::Counts After, Before;
  EXPECT_EQ(run(program(Text), "k", 21, In, &After),
            run({Text, {gpu(), Stock}}, "k", 21, In, &Before));
  EXPECT_LE(After.Vector, Before.Vector);
}

TEST_P(Reductions, FallbacksShareAddressesOnlyIfTheyRunTogether) {
  const Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    INLINE void sum(u32 *out, const u32 *in, int row, int width = warpSize) {
      u32 x = in[threadIdx.x] >> row;
      for (int d = width / 2; d > 0; d /= 2) x += __shfl_down(x, d);
      if (threadIdx.x % width == 0) out[row * 8 + threadIdx.x / width] = x;
    }
    KERNEL(together) {
      _Pragma("unroll") for (int row = 0; row < 8; ++row) sum(out, in, row);
    }
    KERNEL(fewer_lanes_later) {
      sum(out, in, 0);
      if (threadIdx.x % 3 != 1) sum(out, in, 1);
      sum(out, in, 2);
    }
    KERNEL(some_leave) {
      sum(out, in, 0);
      if (threadIdx.x == 5) return;
      sum(out, in, 1);
    }
    KERNEL(first_is_skipped) {
      if (in[0] == 12345) sum(out, in, 0);
      sum(out, in, 1);
    }
    KERNEL(other_widths) { sum(out, in, 0, 16), sum(out, in, 1), sum(out, in, 2, 16); })");
  const Program New(Text, GetParam().withoutTrials()), Old = stockProgram(Text);
  const Words In = valuesAndFlags(~0ull);
  for (const std::string &Kernel : New.kernelNames())
    for (unsigned Threads : {waveSize(), waveSize() - 5, waveSize() - 16})
      EXPECT_TRUE(sameWords(run(New, Kernel, Threads, In), run(Old, Kernel, Threads, In)))
          << Kernel << " of " << Threads << " threads";

  executor::Counts After, Before;
  run(New, "together", waveSize() - 5, In, &After);
  run(Old, "together", waveSize() - 5, In, &Before);
  if (shufflesReachEveryLane())
    EXPECT_LE(After.cost(), Before.cost() * 1.1);
}

TEST_P(Reductions, MaximumByComparingKeepsNaNsAndZerosWhereStockDoes) {
  Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    INLINE f16 larger(f16 a, f16 b) {
      if (a != a) return b;
      if (b != b) return a;
      return a >= b ? a : b;
    }
    KERNEL(k) {
      f16 x = as<f16>(u16(in[threadIdx.x]));
      for (int d = warpSize / 2; d > 0; d /= 2) x = larger(x, as<f16>(u16(__shfl_xor(u32(as<u16>(x)), d))));
      out[threadIdx.x] = as<u16>(x);
    })");
  for (auto [Most, Few] :
       {std::pair(0x7e00, 0xc000), {0x8000, 0}, {0xbc00, 0x7e01}, {0xbc00, 0x4000}})
    for (unsigned Threads : {waveSize(), 21u}) {
      Words In(64, Most);
      In[3] = In[35] = Few;
      executor::Counts Executed;
      EXPECT_EQ(run(program(Text), "k", Threads, In, &Executed),
                run({Text, {gpu(), Stock}}, "k", Threads, In));
      if (Few == 0x4000 && Threads == waveSize() && shufflesReachEveryLane())
        EXPECT_EQ(Executed.Lds, 0u);
    }
}

// Small whole numbers add up exactly in any order.
TEST_P(Reductions, ReorderFloatsTakesTheShortestOrder) {
  if (!shufflesReachEveryLane())
    GTEST_SKIP() << "stock Clang gives no such sum here";
  Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      float x = in[threadIdx.x] % 100;
      for (int d = warpSize / 2; d > 0; d /= 2) x += __shfl_xor(x, d);
      out[threadIdx.x] = x;
    })");
  Build How = GetParam();
  How.Flags = {"-fplugin-arg-wavefold-reorder-floats"};
  const Words In = randomWords(64, 1);
  executor::Counts Executed;
  EXPECT_EQ(run({Text, How}, "k", waveSize(), In, &Executed),
            run({Text, {gpu(), Stock}}, "k", waveSize(), In));
  EXPECT_EQ(Executed.Lds, 0u);
}

// threadIdx.x % warpSize is the lane's number only in the first of these blocks.
TEST_P(Reductions, AGuessAtTheBlocksRowsIsTested) {
  Source Text = Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 flat = threadIdx.y * blockDim.x + threadIdx.x, x = in[flat];
      for (int d = 1; d < warpSize; d *= 2) {
        u32 below = __shfl_up(x, d);
        if (threadIdx.x % warpSize >= d) x += below;
      }
      out[flat] = x;
    })");
  const Words In = randomWords(128, 2);
  for (Dim3 Block : {Dim3{64, 2}, Dim3{16, 8}, Dim3{8, 16}, Dim3{20, 6}})
    EXPECT_TRUE(sameWords(program(Text).run("k", {1, Block}, In, 128),
                          Program(Text, {gpu(), Stock}).run("k", {1, Block}, In, 128)));
}

WAVEFOLD_TEST_BUILDS(Reductions, builds(allAndNewGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
