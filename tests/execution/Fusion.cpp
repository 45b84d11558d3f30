// No rule changes which products LLVM fuses into sums. Only stock Clang can say which those are.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

using Fusion = BuildTest;

TEST_P(Fusion, LastBitsAreStocks) {
  const Source Input = Source::file("tests/execution/kernels/fusion.hip");
  Program Ours = program(Input), Theirs = stockProgram(Input);
  Words In = randomWords(512, 1);
  for (uint32_t &Word : In)
    Word = (Word & 0x807fffff) | 0x3f800000;
  ASSERT_FALSE(Ours.kernelNames().empty());
  for (const std::string &Kernel : Ours.kernelNames())
    EXPECT_TRUE(sameWords(Ours.run(Kernel, {1, 64}, In, 128), Theirs.run(Kernel, {1, 64}, In, 128)))
        << Kernel;
}

TEST_P(Fusion, AShuffleInAKernelOfOneThreadStillPartsAProductFromItsSum) {
  const Source Input = Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k, __launch_bounds__(1)) {
      float a = as<float>(in[0]), b = as<float>(in[1]);
      asm volatile("" : "+v"(a), "+v"(b));
      out[0] = as<u32>(__shfl_up(a * b, 21, 32) - as<float>(in[2]));
    })");
  // Fused, (1 + 2^-23)^2 - (1 + 2^-22) is not 0.
  const Words In = {0x3f800001, 0x3f800001, 0x3f800002};
  EXPECT_EQ(Program(Input, GetParam().withoutTrials()).run("k", {1, 1}, In, 1),
            stockProgram(Input).run("k", {1, 1}, In, 1));
}

WAVEFOLD_TEST_BUILDS(Fusion, builds(allAndNewGpus(), {Plugin}, {2, 3}));

} // namespace
} // namespace wavefold::test
