// The cases of packed/Kernels.h give the host's values, at no more than the cost that they state.
#include "tests/execution/packed/EdgeWords.h"
#include "tests/support/Program.h"

using namespace llvm;

namespace wavefold::test {
namespace {

using u32 = uint32_t;

struct Case {
  std::string Name;
  unsigned Cost;
  void (*OnHost)(u32 *, const u32 *);
};
std::vector<Case> Cases;

#define INLINE inline
#define TABLE constexpr
#include "tests/execution/packed/Bytes.h"

template <class To, class From> To as(From value) { return __builtin_bit_cast(To, value); }

#define CASE(Name, Cost)                                                                           \
  void Name(u32 *, const u32 *);                                                                   \
  const bool Name##Listed = (Cases.push_back({#Name, Cost, Name}), true);                          \
  void Name(u32 *out, const u32 *in)
#include "tests/execution/packed/Kernels.h"

constexpr unsigned Threads = 200, PerThread = 16;
const Words In = edgeWords(size_t(Threads) * PerThread, 3);

using PackedKernels = BuildTest;

TEST_P(PackedKernels, GiveTheHostsValuesWithinTheirCosts) {
  Program Code = program(Source::file("tests/execution/packed/kernels.hip"));
  for (const Case &Each : Cases) {
    Words Expected(In.size(), Unwritten);
    for (size_t At = 0; At < In.size(); At += PerThread)
      Each.OnHost(&Expected[At], &In[At]);
    EXPECT_TRUE(sameWords(Code.run(Each.Name, Launch(1, Threads), In, In.size()), Expected))
        << Each.Name;

    executor::Counts Executed;
    EXPECT_TRUE(Code.launch(Each.Name, Launch(1, waveSize()), {Expected, In}, &Executed));
    if (GetParam().OptLevel == 3)
      EXPECT_LE(Executed.Vector + 2 * (Executed.Memory + Executed.Lds), Each.Cost) << Each.Name;
  }
}

WAVEFOLD_TEST_BUILDS(PackedKernels, builds(allGpus(), {Plugin}, {1, 3}));

} // namespace
} // namespace wavefold::test
