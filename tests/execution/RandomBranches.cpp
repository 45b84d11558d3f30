// Random nests of uniform and divergent branches and loops give stock's values under uniform-branch.
// Each --gtest_repeat draws new kernels.
#include "tests/support/Dice.h"
#include "tests/support/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 128, Rows = 4;

/// The variables x, y and odd differ between lanes. So does u, once a divergent branch has set it.
std::string randomCondition(Dice &D) {
  std::string Bit = utostr(1u << D.below(12));
  return D.text({"in[0] & " + Bit, "in[1] & " + Bit, "wave & " + utostr(1 + D.below(3)),
                 "u & " + Bit, "(in[0] & " + Bit + ") && (u & 2)", "(in[1] & " + Bit + ") || odd",
                 "x & " + Bit, "odd", "threadIdx.x < " + utostr(D.below(Threads))});
}

std::string randomStatements(Dice &D, unsigned Depth, bool InLoop) {
  std::string Text;
  for (unsigned Left = 1 + D.below(3); Left--;) {
    std::string Number = utostr(3 + 2 * D.below(50)), Row = utostr(2 + D.below(Rows - 2));
    unsigned Kind = D.below(Depth ? 8 : 3);
    if (Kind < 2) {
      Text += D.text({"x = x * " + Number + " + in[y % 256];", "y += in[" + Number + " + x % 64];",
                      "u = u * " + Number + " + in[u % 256];", "odd = (x ^ y) & 1;",
                      "out[" + Row + " * 128 + threadIdx.x] += x + u;", "y ^= x >> 3, x += u;"});
    } else if (Kind == 2) {
      Text += "if (" + randomCondition(D) + ") ";
      Text += InLoop ? D.text({"break;", "continue;", "return;"}) : D.text({"return;", "++y;"});
    } else if (Kind == 3) {
      Text += "for (u32 i = 0, n = " + D.text({"in[1]", "u", "x"}) + " % 4; i < n; ++i) {\n";
      Text += randomStatements(D, Depth - 1, /*InLoop=*/true) + "}";
    } else {
      for (unsigned Arms = 1 + D.oneIn(3); Arms--;) {
        Text += "if (" + randomCondition(D) + ") {\n";
        Text += randomStatements(D, Depth - 1, InLoop) + "} else ";
      }
      Text += "{\n" + randomStatements(D, Depth - 1, InLoop) + "}";
    }
    Text += "\n";
  }
  return Text;
}

using RandomBranches = BuildTest;

TEST_P(RandomBranches, KeepTheirValues) {
  constexpr unsigned Count = 16;
  static unsigned NextSeed = 0;
  std::map<std::string, std::string> Bodies;
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  for (unsigned Index = 0; Index < Count; ++Index, ++NextSeed) {
    Dice D(NextSeed);
    std::string Name = "k" + utostr(NextSeed);
    // The shuffle makes it a rewritten kernel.
    Text += "KERNEL(" + Name + R"() {
      u32 x = __shfl_xor(in[threadIdx.x], 1), y = threadIdx.x, u = in[2];
      u32 wave = __builtin_amdgcn_readfirstlane(threadIdx.x) / 32;
      bool odd = x & 1;
    )";
    Text += Bodies[Name] = randomStatements(D, 3, /*InLoop=*/false);
    Text += "out[threadIdx.x] = x + u, out[128 + threadIdx.x] = y + odd;\n}\n";
  }
  const Source Input = Source::hip(Text);
  Program Ours(Input, GetParam().withoutTrials()), Theirs = stockProgram(Input);

  uint64_t OldBranches = 0, NewBranches = 0;
  for (const auto &[Name, Body] : Bodies)
    for (unsigned Round = 0; Round < 12; ++Round) {
      SCOPED_TRACE(testing::Message() << Name << ", round " << Round << "\n" << Body);
      const Words In = randomWords(256, NextSeed + Round);
      Words Expected(size_t(Rows) * Threads), Out = Expected;
      const Launch Shape(1, Round % 2 ? Threads : 70);
      executor::Counts Old, New;
      ASSERT_TRUE(Theirs.launch(Name, Shape, {Expected, In}, &Old));
      ASSERT_TRUE(Ours.launch(Name, Shape, {Out, In}, &New));
      ASSERT_TRUE(sameWords(Out, Expected));
      OldBranches += Old.Branch;
      NewBranches += New.Branch;
    }
  if (LLVM_VERSION_MAJOR >= 21)
    EXPECT_LT(NewBranches, OldBranches);
}

WAVEFOLD_TEST_BUILDS(
    RandomBranches,
    builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1030_w64 gfx1100 gfx1100_w64 gfx1201 "
                     "gfx1201_w64 gfx1250"),
           {Plugin}));

} // namespace
} // namespace wavefold::test
