// What is new in the headers of HIP 7 keeps its values, and hides nothing from the rules.
#include "tests/support/Program.h"

#include <numeric>

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 128;

class CurrentHip : public BuildTest {
protected:
  /// Gives the counts of the build with the look-alikes, or with HIP 7 itself if that is at hand.
  executor::Counts check(llvm::StringRef Kernel, llvm::function_ref<uint32_t(unsigned)> Value,
                         Dim3 Block = Threads) const {
    std::string Headers = WAVEFOLD_HIP_MAJOR >= 7 && gpu().hasDefaultWaveSize()
                              ? "#include <hip/hip_runtime.h>\n"
                                "#include <hip/hip_cooperative_groups.h>\n"
                              : "#include \"tests/support/MiniHip7.h\"\n";
    Program Code = {Source::hip(Headers + "#include \"tests/execution/kernels/hip7.hip\""),
                    GetParam().withoutTrials()};
    Words Out(Threads, Unwritten), Expected;
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      Expected.push_back(Value(Thread));
    executor::Counts Executed;
    EXPECT_TRUE(Code.launch(Kernel, {1, Block}, {Out, In}, &Executed));
    EXPECT_TRUE(sameWords(Out, Expected)) << Kernel.str();
    return Executed;
  }

  llvm::ArrayRef<uint32_t> groupOf(unsigned Thread, unsigned Size) const {
    return llvm::ArrayRef(In).slice(Thread / Size * Size, Size);
  }
  uint32_t sumOfGroup(unsigned Thread, unsigned Size) const {
    return std::accumulate(groupOf(Thread, Size).begin(), groupOf(Thread, Size).end(), 0u);
  }
  uint64_t oddInGroup(unsigned Thread, unsigned Size) const {
    uint64_t Mask = 0;
    for (auto [Lane, Word] : llvm::enumerate(groupOf(Thread, Size)))
      Mask |= uint64_t(Word & 1) << Lane;
    return Mask;
  }
  static unsigned waves() { return Threads / waveSize(); }

  const Words In = randomWords(Threads, 7);
};

TEST_P(CurrentHip, WarpSizeIsAnObject) {
  // On GFX9, the step across rows may stay in LDS.
  EXPECT_LE(check("half_wave_sum", [&](unsigned T) { return sumOfGroup(T, waveSize() / 2); }).Lds,
            gpu().generation() == 9 ? waves() : 0);
  EXPECT_EQ(check("word_of_wave", [&](unsigned T) { return In[T / waveSize()]; }).Memory, waves());
}

TEST_P(CurrentHip, OnlyTheSourceLaneSetsItsValue) {
  check("from_leader", [&](unsigned) { return In[0] + 1; });
}

TEST_P(CurrentHip, SyncFunctions) {
  auto Paired = [&](unsigned T) { return In[T] + (T % 8 < 6 ? In[T ^ 1] : 0); };
  auto Value = [&](unsigned T) {
    return (Paired(T) ^ Paired(T ^ 4)) + llvm::popcount(oddInGroup(T, waveSize()));
  };
  EXPECT_EQ(check("synced", Value).Lds, 0u);
}

TEST_P(CurrentHip, Tiles) {
  auto Value = [&](unsigned T) { return sumOfGroup(T, 16) ^ uint32_t(oddInGroup(T, 16)); };
  for (Dim3 Block : {Dim3(Threads), Dim3(8, 4, 4)})
    EXPECT_LE(check("tiles", Value, Block).Lds, gpu().Arch == "gfx900" ? waves() : 0);
}

WAVEFOLD_TEST_BUILDS(CurrentHip, builds(allGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
