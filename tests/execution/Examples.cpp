// The examples' kernels pass their programs' own checks, and the plugin costs them no resources.
#include "tests/measure/Figures.h"
#include "tests/support/Program.h"

using namespace llvm;

namespace wavefold::test {
namespace {

using Examples = BuildTest;

TEST_P(Examples, AreRightAndLoseNoOccupancyAndGainNoScratch) {
  Figures Before, After;
  ASSERT_EQ(toString(measureExamples({gpu(), Stock}).moveInto(Before)), "");
  ASSERT_EQ(toString(measureExamples(GetParam()).moveInto(After)), "");

  // In wave64, GFX10 and GFX11 cannot shuffle across a whole warp, with any compiler.
  bool ShufflesSpanWarp = gpu().permuteSource(0, waveSize() - 1) == waveSize() - 1;
  for (auto [Old, New] : zip_equal(Before, After)) {
    SCOPED_TRACE(New.Name);
    if (ShufflesSpanWarp ||
        executor::isAmong(New.Name, "dequantize quantized_dot int4_gemv fft_reorder")) {
      EXPECT_TRUE(Old.IsRight);
      EXPECT_TRUE(New.IsRight);
    }
    EXPECT_GE(New.Occupancy, Old.Occupancy);
    EXPECT_LE(New.Scratch, Old.Scratch);
  }
}

WAVEFOLD_TEST_BUILDS(Examples, builds(allGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
