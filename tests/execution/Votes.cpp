// __any and __all, as plain ballots, count the lanes that are active where the user wrote them.
#include "tests/execution/ExecMasks.h"

namespace wavefold::test {
namespace {

class Votes : public BuildTest {
protected:
  const Program Code = program(Source::hip(R"(#include <hip/hip_runtime.h>
    #include "tests/support/MiniHip.h"
    KERNEL(votes) {
      u32 l = threadIdx.x, x = in[l];
      out[l] = __any(x == 1) + 2 * __all(x != 1);
      if (in[64 + l]) out[64 + l] = __any(x == 1) + 2 * __all(x != 1);
      else out[64 + l] = 4 * __any(x == 1);
      u32 turns = 0;
      for (; turns < x % 4 && __any(x == 1 + turns); ++turns) {}
      out[128 + l] = turns;
    }
    // How HIP's _sync functions check that each mask names exactly the lanes that pass it.
    KERNEL(check_masks) {
      u32 l = threadIdx.x, mask = in[l];
      for (bool done = false; __any(!done);)
        if (!done && mask == u32(__builtin_amdgcn_readfirstlane(mask))) {
          if (mask != u32(__ballot(true))) __builtin_trap();
          done = true;
        }
      out[l] = __shfl_xor(l, 1);
    })"));
};

TEST_P(Votes, CountOnlyActiveLanes) {
  for (unsigned One : {0u, 5u, waveSize() - 1, waveSize()}) {
    uint64_t Taken = execMasks(waveSize(), One)[1];
    Words In = valuesAndFlags(Taken), Expected(192, Unwritten);
    for (unsigned Lane = 0; Lane < 64; ++Lane)
      In[Lane] = Lane == One ? 1 : 7;
    bool Exists = One < waveSize(), IsTaken = Exists && Taken >> One & 1;
    for (unsigned Lane = 0; Lane < waveSize(); ++Lane) {
      Expected[Lane] = Exists ? 1 : 2;
      Expected[64 + Lane] = Taken >> Lane & 1 ? 2 - IsTaken : 4 * (Exists && !IsTaken);
      Expected[128 + Lane] = Exists;
    }
    EXPECT_TRUE(sameWords(Code.run("votes", {1, waveSize()}, In, 192), Expected)) << One;
  }
}

TEST_P(Votes, AWrongMaskStillTraps) {
  Words Out(4);
  const Words Right = {3, 3, 12, 12}, Wrong = {3, 3, 12, 14};
  ASSERT_TRUE(Code.launch("check_masks", {1, 4}, {Out, Right}));
  EXPECT_EQ(Out, Words({1, 0, 3, 2}));
  EXPECT_TRUE(llvm::StringRef(Code.launch("check_masks", {1, 4}, {Out, Wrong}).message())
                  .contains("trapped"));
}

WAVEFOLD_TEST_BUILDS(Votes, builds(allGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
