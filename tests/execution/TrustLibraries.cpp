// The executor agrees with the host on code that this project neither wrote nor transformed.
#include "tests/support/Program.h"

#include <cmath>
#include <numeric>

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 256;

/// Each thread gets the sum of its group of Width threads, or of the group up to itself.
Words sums(const Words &In, unsigned Width, bool Scan) {
  Words Result(In.size());
  for (unsigned Thread = 0; Thread < In.size(); ++Thread) {
    unsigned First = Thread - Thread % Width;
    Result[Thread] =
        std::accumulate(In.begin() + First, In.begin() + (Scan ? Thread + 1 : First + Width), 0u);
  }
  return Result;
}

class Libraries : public BuildTest {
protected:
  Program Code = program(Source::file("tests/execution/kernels/libraries.hip"));
  const Words In = randomWords(Threads, 1);

  Words run(const std::string &Kernel) const { return Code.run(Kernel, {1, Threads}, In, Threads); }
  void expectSums(const std::string &Prefix, const std::string &Suffix, unsigned Width) const {
    EXPECT_TRUE(sameWords(run(Prefix + "_reduce" + Suffix), sums(In, Width, false))) << Prefix;
    EXPECT_TRUE(sameWords(run(Prefix + "_scan" + Suffix), sums(In, Width, true))) << Prefix;
  }
};

TEST_P(Libraries, DeviceLibraryReducesAndScans) { expectSums("ockl", "", waveSize()); }

TEST_P(Libraries, RocPrimReducesAndScans) {
  if (!gpu().hasDefaultWaveSize())
    GTEST_SKIP() << "rocPRIM has no wave64 code for RDNA";
  for (const char *Kind : {"dpp", "shuffle"}) {
    expectSums(Kind, "_8", 8);
    expectSums(Kind, "_wave", waveSize());
  }
  EXPECT_TRUE(sameWords(run("block_scan"), sums(In, Threads, true)));
  EXPECT_EQ(run("block_reduce")[0], sums(In, Threads, false)[0]);
}

TEST_P(Libraries, MathsIsCloseToTheHost) {
  constexpr unsigned Results = 10;
  constexpr int Divisor = 37;
  std::vector<float> Values, Out(Threads * Results);
  for (uint32_t Word : In) // Five significant bits, so that a product is exact as a half.
    Values.push_back(float(Word % 31 + 1) / 8);
  std::vector<double> Wide(In.begin(), In.end());
  ASSERT_TRUE(Code.launch("maths", {1, Threads, Threads * 4}, {Out, Values, Wide, Divisor}));

  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    float X = Values[Thread], Y = Values[Threads - 1 - Thread];
    int Quotient = int(X * -1e6f) / Divisor;
    const float Expected[Results] = {std::exp(X), std::log(X),    std::sqrt(X), 1 / std::sqrt(X),
                                     X / Y,       std::sin(X),    std::tanh(X), std::max(X, Y),
                                     X * Y,       float(Quotient)};
    for (unsigned Index = 0; Index < Results; ++Index)
      ASSERT_FLOAT_EQ(Out[Thread * Results + Index], Expected[Index]) << Index << " of " << X;
    ASSERT_DOUBLE_EQ(Wide[Thread], std::sqrt(double(In[Thread])) / Y);
  }
}

WAVEFOLD_TEST_BUILDS(Libraries,
                     builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1100 gfx1100_w64 gfx1201"),
                            {Stock}));

using AtomicOptimiser = BuildTest;

// LLVM turns a wave's atomics into one, and gives each lane its share by a DPP scan.
TEST_P(AtomicOptimiser, ScansGiveEachLaneItsOldValue) {
  Build How = GetParam();
  How.Flags = {"-mllvm", "-amdgpu-atomic-optimizer-strategy=DPP"};
  Program Code(Source::hip(R"(
    #include "tests/support/MiniHip.h"
    KERNEL(claim) {
      if (u32 size = in[threadIdx.x])
        out[threadIdx.x] = __hip_atomic_fetch_add(&out[256], size, __ATOMIC_RELAXED, 4);
    })"),
               How);
  for (unsigned OneIn : {1, 2, 7}) {
    Words In = randomWords(Threads, OneIn), Expected;
    uint32_t Total = Unwritten;
    for (uint32_t &Size : In) {
      Size = Size % OneIn ? 0 : Size;
      Expected.push_back(Size ? Total : Unwritten);
      Total += Size;
    }
    Expected.push_back(Total);

    Words Out(Threads + 1, Unwritten);
    executor::Counts Executed;
    ASSERT_TRUE(Code.launch("claim", {1, Threads}, {Out, In}, &Executed));
    EXPECT_TRUE(sameWords(Out, Expected));
    // Without the scan, a wave needs fewer.
    EXPECT_GT(Executed.Vector, Threads / waveSize() * 12);
  }
}

WAVEFOLD_TEST_BUILDS(AtomicOptimiser, builds(allGpus(), {Stock}));

} // namespace
} // namespace wavefold::test
