// The executor runs the machine code, not the source: it shows stock LLVM's known wrong values,
// and the right ones where stock LLVM is right.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

using StockFaults = BuildTest;

constexpr bool IsMended = LLVM_VERSION_MAJOR >= 23;

TEST_P(StockFaults, PermuteLosesTheSignByte) {
  Build How = GetParam();
  for (bool GlobalISel : {false, true}) {
    How.GlobalISel = GlobalISel;
    Program Code(Source::file("tests/shields/perm-sign-byte.hip"), How);
    EXPECT_EQ(Code.run("k", {1, 1}, {0x1122b344, 0x556677c8}, 1)[0],
              GlobalISel || IsMended ? 0xc8556600 : 0xc8556644);
  }
}

TEST_P(StockFaults, SdwaExtendsTheSignTooFar) {
  Program Code = program(Source::file("tests/shields/sdwa-sign-extension.ll"));
  EXPECT_EQ(Code.run("k", {1, 1}, {0x8000, 0}, 1)[0],
            gpu().generation() == 9 && !IsMended ? 0xffffff80 : 0x0000ff80);
}

WAVEFOLD_TEST_BUILDS(StockFaults,
                     builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1100 gfx1201"), {Stock}));

} // namespace
} // namespace wavefold::test
