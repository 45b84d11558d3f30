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

WAVEFOLD_TEST_BUILDS(Fusion, builds(allAndNewGpus(), {Plugin}, {2, 3}));

} // namespace
} // namespace wavefold::test
