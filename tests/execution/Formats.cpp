// Conversions beside code that a rule on number formats could spoil. Stock Clang gives the right bits.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

using Formats = BuildTest;

TEST_P(Formats, NeighboursKeepTheirBits) {
  const Source Input = Source::file("tests/execution/formats/neighbours.hip");
  Program Ours(Input, GetParam().withoutTrials()), Theirs = stockProgram(Input);
  Words In = randomWords(size_t(8) * 256, 1);
  for (uint32_t &Word : llvm::drop_begin(In, 256))
    Word = (Word & 0x807fffff) | 0x3f800000;
  In[1] = 0x7fc00000, In[2] = 0xff800001;
  ASSERT_FALSE(Ours.kernelNames().empty());
  for (const std::string &Kernel : Ours.kernelNames())
    EXPECT_TRUE(sameWords(Ours.run(Kernel, {1, 64}, In, In.size()),
                          Theirs.run(Kernel, {1, 64}, In, In.size())))
        << Kernel;
}

WAVEFOLD_TEST_BUILDS(Formats, builds(allGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
