// The idioms of bits/Idioms.h give the host's values, in no more instructions than they state.
#include "tests/support/Program.h"

using namespace llvm;

namespace wavefold::test {
namespace {

using u32 = uint32_t;
using u64 = unsigned long long;

struct Idiom {
  std::string Name;
  unsigned Limit;
  u32 (*OnHost)(u32, u32, u32);
};
std::vector<Idiom> Idioms;

#define INLINE inline
#define IDIOM(Name, Limit)                                                                         \
  u32 Name(u32, u32, u32);                                                                         \
  const bool Name##Listed = (Idioms.push_back({#Name, Limit, Name}), true);                        \
  u32 Name(u32 a, [[maybe_unused]] u32 b, [[maybe_unused]] u32 c)
#include "tests/execution/bits/Idioms.h"

constexpr unsigned Threads = 128;

/// a, b and c for each thread. The low bits of b take every value, since they count loops.
Words inputs() {
  Words In = randomWords(3 * Threads, 5);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    u32 &A = In[3 * Thread], &B = In[3 * Thread + 1];
    if (Thread % 4 == 1)
      std::tie(A, B) = std::pair(int(A) >> 15, int(B) >> 15);
    B = (B & ~127u) | Thread;
  }
  return In;
}

class BitIdioms : public BuildTest {
protected:
  void expectHostValues(const Program &Code, const char *Suffix, const Launch &Shape) {
    for (const Idiom &I : Idioms) {
      Words Expected;
      for (unsigned At = 0; At < In.size(); At += 3)
        Expected.push_back(I.OnHost(In[At], In[At + 1], In[At + 2]));
      EXPECT_TRUE(sameWords(Code.run(I.Name + Suffix, Shape, In, Threads), Expected))
          << I.Name << Suffix;
    }
  }

  executor::Counts countsOf(const Program &Code, const std::string &Kernel, unsigned Lanes) {
    Words Out(Threads);
    executor::Counts Executed;
    EXPECT_TRUE(Code.launch(Kernel, Launch(1, Lanes), {Out, In}, &Executed));
    return Executed;
  }

  static Program idioms(const char *Flag) {
    Build How = GetParam();
    How.Flags = {Flag};
    return {Source::file("tests/execution/bits/idioms.hip"), How};
  }

  const Words In = inputs();
};

TEST_P(BitIdioms, GiveTheHostsValues) {
  expectHostValues(idioms("-DWITH_UNIFORM"), "", Launch(1, Threads));
  expectHostValues(idioms("-DWITH_UNIFORM"), "_uniform", Launch(Threads, 1));
}

TEST_P(BitIdioms, KeepToTheirLimits) {
  Program Code = idioms("-DWITH_UNIFORM");
  executor::Counts Around = countsOf(Code, "nothing", waveSize());
  for (const Idiom &I : Idioms) {
    if (I.Limit == Unbounded)
      continue;
    executor::Counts Executed = countsOf(Code, I.Name, waveSize());
    EXPECT_LE(Executed.Vector - Around.Vector, I.Limit) << I.Name;
    EXPECT_EQ(Executed.Memory + Executed.Lds, Around.Memory) << I.Name;
  }
}

TEST_P(BitIdioms, StayScalarWhenUniform) {
  Program Code = idioms("-DWITH_UNIFORM");
  for (const char *Name : {"pack_low", "pack_high", "lookup_array", "reverse_halves",
                           "reverse_bytes", "ladder_of_three", "multiply_modulo", "loop_short"})
    EXPECT_LE(countsOf(Code, Name + std::string("_uniform"), 1).Vector,
              countsOf(Code, "nothing_uniform", 1).Vector)
        << Name;
}

WAVEFOLD_TEST_BUILDS(BitIdioms,
                     builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1100_w64 gfx1201"), {Plugin}));

class BitIdiomsAtOtherLevels : public BitIdioms {};

TEST_P(BitIdiomsAtOtherLevels, GiveTheHostsValues) {
  // At -O2, the corrections get no help from the rules that would rewrite the same code.
  bool Alone = GetParam().OptLevel == 2;
  expectHostValues(idioms(Alone ? "-fplugin-arg-wavefold-disable=permute,bit-reverse,sdwa" : "-g"),
                   "", Launch(1, Threads));
}

TEST_P(BitIdiomsAtOtherLevels, ShiftOfHalfIsZeroExtended) {
  Program Code = program(Source::file("tests/shields/sdwa-sign-extension.ll"));
  EXPECT_EQ(Code.run("k", {1, 1}, {0x8000, 0}, 1)[0], 0xff80u);
}

WAVEFOLD_TEST_BUILDS(BitIdiomsAtOtherLevels,
                     builds(gpusNamed("gfx90a gfx1030_w64 gfx1100"), {Plugin}, {1, 2}));

} // namespace
} // namespace wavefold::test
