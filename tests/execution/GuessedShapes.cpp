// shapes=infer: a launch with the guessed shape is cheaper, and any other is right and no dearer.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

using executor::Counts;

const Dim3 Blocks[] = {64,      128,     256,     100,       {64, 4},    {16, 16},
                       {65, 2}, {32, 8}, {1, 64}, {4, 4, 8}, {64, 2, 2}, {64, 1, 2}};

class GuessedShapes : public BuildTest {
protected:
  GuessedShapes() { In[0] = 5; }

  static Program kernels(bool Infers = true) {
    Build How = GetParam();
    How.Flags = {"-fopenmp"};
    if (Infers)
      How.Flags.emplace_back("-fplugin-arg-wavefold-shapes=infer");
    return {Source::file("tests/execution/kernels/guessed-shapes.hip"), How};
  }

  uint32_t hashOfRow(unsigned Row) const {
    uint32_t Hash = 0;
    for (unsigned Index = 0; Index < In[0]; ++Index)
      Hash = Hash * 31 + In[1 + Row * 7 + Index];
    return Hash;
  }

  /// \p Value takes the index in `out` and the block.
  void check(llvm::StringRef Kernel, llvm::function_ref<uint32_t(unsigned, Dim3)> Value) const {
    for (Dim3 Block : Blocks) {
      Words Expected;
      for (unsigned Index = 0; Index < Block.volume(); ++Index)
        Expected.push_back(Value(Index, Block));
      EXPECT_TRUE(sameWords(kernels().run(Kernel, {1, Block}, In, Expected.size()), Expected))
          << Kernel.str() << " in blocks of " << Block.str();
    }
  }

  uint32_t hashRows(unsigned Flat, unsigned Row) const {
    return Flat % 5 ? hashOfRow(Row) + Flat % waveSize() : Unwritten;
  }

  Counts counts(llvm::StringRef Kernel, Dim3 Block, bool Infers) const {
    Words Out(Block.volume());
    Counts Executed;
    EXPECT_TRUE(kernels(Infers).launch(Kernel, {1, Block}, {Out, In}, &Executed));
    return Executed;
  }

  Words In = randomWords(1024, 1);
};

TEST_P(GuessedShapes, EveryLaunchIsRight) {
  for (const char *Kernel : {"launched", "in_helper", "by_openmp", "pasted"})
    check(Kernel, [&](unsigned Flat, Dim3) { return hashRows(Flat, Flat / 64); });
  check("aliased", [&](unsigned Flat, Dim3) { return hashRows(Flat, Flat / 64 + In[1] % 2); });
  check("by_rows",
        [&](unsigned Flat, Dim3 Block) { return hashRows(Flat, Block.position(Flat).Y); });
  check("unread",
        [&](unsigned X, Dim3 Block) { return X < Block.X ? hashOfRow(X / 64) : Unwritten; });
  check("bounded", [&](unsigned X, Dim3 Block) {
    return X < Block.X ? hashOfRow(X / 64) + Block.X : Unwritten;
  });
  check("with_state", [&](unsigned Flat, Dim3) {
    return hashOfRow(Flat / 64) + In[In[Flat + 1] % 8 + 1] + Flat + Flat / waveSize();
  });
}

TEST_P(GuessedShapes, TheGuessedLaunchLoadsOnTheScalarUnit) {
  const std::pair<const char *, Dim3> Guesses[] = {
      {"launched", {64, 4}}, {"in_helper", {16, 16}}, {"by_rows", {64, 2, 2}}, {"by_openmp", 64},
      {"pasted", 64},        {"unread", 100},         {"bounded", 256},        {"aliased", 128}};
  for (auto [Kernel, Block] : Guesses) {
    Counts Guessed = counts(Kernel, Block, true), General = counts(Kernel, Block, false);
    // From LLVM 23, a wave of gfx1250 starts with a memory instruction beside its store.
    unsigned EachWave = gpu().Arch == "gfx1250" && LLVM_VERSION_MAJOR >= 23 ? 2 : 1;
    EXPECT_EQ(Guessed.Memory, EachWave * llvm::divideCeil(Block.volume(), waveSize())) << Kernel;
    EXPECT_LT(Guessed.Memory, General.Memory) << Kernel;
    EXPECT_LT(Guessed.Vector, General.Vector) << Kernel;
  }
}

TEST_P(GuessedShapes, AnotherLaunchPaysForTheTestAlone) {
  constexpr unsigned TestInstructions = 10;
  for (const char *Kernel : {"launched", "by_rows", "unread", "aliased"}) {
    Counts Guessed = counts(Kernel, {16, 2}, true), General = counts(Kernel, {16, 2}, false);
    EXPECT_EQ(Guessed.Memory, General.Memory) << Kernel;
    EXPECT_LE(Guessed.Vector, General.Vector) << Kernel;
    EXPECT_LE(Guessed.Scalar + Guessed.Branch, General.Scalar + General.Branch + TestInstructions)
        << Kernel;
  }
}

WAVEFOLD_TEST_BUILDS(GuessedShapes, builds(allAndNewGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
