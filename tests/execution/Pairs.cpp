// Each idiom in pairs/, as people write it, gives the same values as its hand-tuned twin.
#include "tests/support/Program.h"

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 256;

/// a, b, c and "is active" for each thread.
Words inputs(unsigned Seed, unsigned ActiveInEight, unsigned WaveSize) {
  Words In = randomWords(4 * Threads, Seed);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    // Small values too, so that clamps and comparisons go both ways.
    if (Thread % 3 == 0)
      In[Thread] = int32_t(In[Thread]) >> 15;
    // `broadcast` reads lane 5, and its twin needs that lane active.
    uint32_t &Active = In[3 * Threads + Thread];
    Active = Active % 8 < ActiveInEight || Thread % WaveSize == 5;
  }
  return In;
}

Dim3 blockOf(StringRef Kernel) {
  return Kernel == "y_is_wave" ? Dim3(64, 4) : Kernel == "tile_wave" ? Dim3(16, 16) : Threads;
}

using Pairs = BuildTest;

TEST_P(Pairs, IdiomAgreesWithItsTwin) {
  Program Code = program(Source::file("tests/execution/pairs/all.hip"));
  unsigned Compared = 0;
  for (const std::string &Twin : Code.kernelNames()) {
    auto [Name, Suffix] = StringRef(Twin).split("_hand");
    if (Name == Twin)
      continue;
    ++Compared;
    for (unsigned ActiveInEight : {8, 7, 4, 1}) {
      Words In = inputs(Compared * 8 + ActiveInEight, ActiveInEight, waveSize());
      Launch Shape(1, blockOf(Name));
      Words Idiom = Code.run((Name + Suffix).str(), Shape, In, Threads);
      EXPECT_NE(Idiom[5], Unwritten) << Name.str();
      EXPECT_TRUE(sameWords(Idiom, Code.run(Twin, Shape, In, Threads)))
          << Name.str() << " with " << ActiveInEight << " in 8 lanes active";
    }
  }
  EXPECT_EQ(Compared, 40u);
}

// The twins are written for each GPU's default wave size.
WAVEFOLD_TEST_BUILDS(Pairs, builds(gpusNamed("gfx900 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201"),
                                   {Stock, Plugin}));

} // namespace
} // namespace wavefold::test
