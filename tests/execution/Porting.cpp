// The fixes for porting bugs give the values that the code was meant to give, in both wave sizes.
#include "tests/execution/Migrated.h"

#include <numeric>

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 128;
const Words In = randomWords(Threads, 5);

/// With HIP 7 itself, if that is at hand.
Source withHeaders(StringRef Name) {
  std::string Text = WAVEFOLD_HIP_MAJOR >= 7 ? "#include <hip/hip_runtime.h>\n"
                                             : "#include \"tests/support/MiniHip7.h\"\n";
  Text += "#include <wavefold/config.hpp>\n#define KERNEL(Name, ...) extern \"C\" __VA_ARGS__ "
          "__global__ void Name(unsigned *out, const unsigned *in)\n";
  return Source::hip(Text + Source::file(("tests/execution/porting/" + Name).str()).Text);
}

/// The words of a thread's group, and of the threads in it before this one.
struct Group {
  Group(unsigned Thread, unsigned Size)
      : All(ArrayRef(In).slice(Thread / Size * Size, Size)), Before(All.take_front(Thread % Size)) {
  }
  ArrayRef<uint32_t> All, Before;
};

uint32_t sum(ArrayRef<uint32_t> Some) { return std::accumulate(Some.begin(), Some.end(), 0u); }
uint32_t odd(ArrayRef<uint32_t> Some) {
  return count_if(Some, [](uint32_t Word) { return Word & 1; });
}
bool hasOne(ArrayRef<uint32_t> Some) {
  return any_of(Some, [](uint32_t Word) { return Word % 64 == 1; });
}

struct Case {
  StringRef Kernel;
  /// The wave size in which it is wrong as written.
  unsigned WrongIn;
  uint32_t (*Value)(unsigned Thread, unsigned WaveSize);
};
using U = unsigned;

const Case WrongValues[] = {
    {"group_scan", 64, [](U T, U) { return sum(Group(T, 32).All.drop_front()); }},
    {"group_neighbour", 64, [](U T, U) { return In[T % 32 ? T - 1 : T] + T / 32; }},
    {"wave_sum", 64, [](U T, U W) { return sum(Group(T, W).All) + T / W; }},
    {"wave_scan", 64, [](U T, U W) { return sum(Group(T, W).Before) + In[T]; }},
    {"odd_up_to_here", 0, [](U T, U W) { return odd(Group(T, W).Before) + (In[T] & 1); }},
    {"odd_below", 0, [](U T, U W) { return odd(Group(T, W).Before); }},
    {"first_32", 64, [](U T, U) { return T < 32 ? sum(Group(T, 32).All) : Unwritten; }},
    {"shared_steps", 0, [](U, U) { return sum(Group(0, 32).All); }},
    {"everyone", 32, [](U, U) { return 1u; }}};

const Case Refused[] = {
    {"constant_size", 0, [](U T, U W) { return sum(Group(T, W).All); }},
    {"narrow_shuffles", 0, [](U T, U W) { return sum(Group(T, W).All); }},
    {"group_sum", 0, [](U T, U) { return sum(Group(T, 32).All); }},
    {"odd_leaders", 0,
     [](U T, U) {
       ArrayRef<uint32_t> Own = Group(T, 32).All;
       return odd(Own) + (T % 32 < 16) * (100 * hasOne(Own.take_front(16)) + 16000);
     }},
    {"in_macro_and_branch", 0, [](U T, U) { return 2 * (In[T ^ 1] - In[T]); }},
    {"wave_votes", 0,
     [](U T, U W) { return odd(Group(T, W).All) + (In[T] & 1) * 100 * hasOne(Group(T, W).All); }},
    {"group_votes", 0, [](U T, U) {
       Group Own(T, 32);
       return odd(Own.Before) + Own.All[3] + (In[T] & 1) * 100 * !hasOne(Own.All);
     }}};

testing::AssertionResult isRight(const Program &Code, const Case &Test, unsigned WaveSize) {
  Words Out(Threads, Unwritten), Expected, Input = In;
  for (unsigned Thread = 0; Thread < Threads; ++Thread)
    Expected.push_back(Test.Value(Thread, WaveSize));
  testing::AssertionResult Ran = Code.launch(Test.Kernel, {1, Threads}, {Out, Input});
  return (Ran ? sameWords(Out, Expected) : Ran) << " in " << Test.Kernel.str();
}

class Porting : public BuildTest {
protected:
  static void checkMended(StringRef Name, ArrayRef<Case> Cases) {
    static std::map<std::string, Source> Mended;
    Source Before = withHeaders(Name);
    auto [Known, IsNew] = Mended.try_emplace(Before.Text);
    if (IsNew) {
      Migrated File = {{Name, Before}};
      EXPECT_EQ(File.Status, 0) << "a warning is left";
      Known->second = Source::hip(Source::file(File.Main).Text);
    }
    for (const Case &Test : Cases)
      EXPECT_TRUE(isRight(program(Known->second), Test, waveSize()));
  }
};

TEST_P(Porting, WrongValuesAreMended) {
  Program Before = program(withHeaders("wrong-values.hip"));
  // A shift by 64 may give anything, even the right value.
  for (const Case &Test : WrongValues)
    if (Test.WrongIn)
      EXPECT_EQ(bool(isRight(Before, Test, waveSize())), waveSize() != Test.WrongIn)
          << Test.Kernel.str();
  checkMended("wrong-values.hip", WrongValues);
}

TEST_P(Porting, RefusedCodeIsMended) {
  Expected<CodeObject> Before = compile(withHeaders("refused.hip"), GetParam());
  ASSERT_FALSE(Before);
  EXPECT_TRUE(StringRef(toString(Before.takeError())).contains("note: wavefold:"));
  checkMended("refused.hip", Refused);
}

/// On GFX10 and GFX11 no shuffle spans a wave64.
std::vector<Gpu> inDefaultWaveSize() {
  std::vector<Gpu> Gpus = allGpus();
  erase_if(Gpus, [](const Gpu &Target) { return !Target.hasDefaultWaveSize(); });
  return Gpus;
}

WAVEFOLD_TEST_BUILDS(Porting, builds(inDefaultWaveSize(), {Plugin}));

} // namespace
} // namespace wavefold::test
