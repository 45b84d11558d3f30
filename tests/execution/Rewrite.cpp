// What wavefold-rewrite writes gives the values that the old code gave, or was meant to give.
#include "tests/execution/Migrated.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 128;

Source example(StringRef Name) { return Source::file(("examples/legacy/" + Name).str()); }

/// One unit, so that HIP's headers are parsed once for each GPU.
constexpr StringRef WholeExample = "#include <hip/hip_runtime.h>\n"
                                   "#include \"compact.hip\"\n#include \"statistics.hip\"\n";

/// For compact, odd_before and odd_in_wave.
std::array<Words, 3> rightValues(const Words &In, unsigned WaveSize) {
  auto IsOdd = [](uint32_t Value) { return Value & 1; };
  Words Packed, Before, InWave;
  copy_if(In, std::back_inserter(Packed), IsOdd);
  Packed.resize(Threads, Unwritten);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    ArrayRef<uint32_t> Wave = ArrayRef(In).slice(Thread - Thread % WaveSize, WaveSize);
    Before.push_back(count_if(Wave.take_front(Thread % WaveSize), IsOdd));
    InWave.push_back(IsOdd(In[Thread]) ? count_if(Wave, IsOdd) : Unwritten);
  }
  return {Packed, Before, InWave};
}

std::array<Words, 3> runExample(const Program &Code, const Words &In) {
  auto Run = [&](StringRef Kernel) { return Code.run(Kernel, Launch(1, Threads), In, Threads); };
  return {Run("compact"), Run("odd_before"), Run("odd_in_wave")};
}

TEST(LegacyExample, IsRightOnWave32AndWrongOnWave64) {
  Words In = randomWords(Threads, 1);
  for (Build How : builds(gpusNamed("gfx900 gfx1030"), {Stock})) {
    How.Flags = {"-I" + sys::path::parent_path(example("compact.hip").Path).str()};
    std::array<Words, 3> Old = runExample(Program(Source::hip(WholeExample.str()), How), In);
    std::array<Words, 3> Right = rightValues(In, How.Target.WaveSize);
    EXPECT_EQ(Old[0], Right[0]);
    EXPECT_EQ(Old[1] == Right[1], How.Target.WaveSize == 32);
    EXPECT_EQ(Old[2] == Right[2], How.Target.WaveSize == 32);
  }
}

using Rewrite = BuildTest;

TEST_P(Rewrite, MigratedExampleIsRight) {
  static const Migrated Example = {{"wave_utils.h", example("wave_utils.h")},
                                   {"compact.hip", example("compact.hip")},
                                   {"statistics.hip", example("statistics.hip")},
                                   {"all.hip", Source::hip(WholeExample.str())}};
  ASSERT_EQ(Example.Status, 0) << "a warning is left";
  Words In = randomWords(Threads, 1);
  EXPECT_EQ(runExample(program(Source::file(Example.Main)), In), rightValues(In, waveSize()));
}

/// Every comparison with every predicate, on operands that need converting, and the other spellings.
std::vector<std::string> legacyExpressions() {
  std::vector<std::string> All = {
      "B(read_exec)()",
      "B(read_exec_lo)() - B(read_exec_hi)()",
      "sizeof(B(read_exec)()) + sizeof(B(read_exec_hi)()) + sizeof(B(uicmp)(a, b, 32))",
      "B(mbcnt_hi)(-1, B(mbcnt_lo)(-1, 0)) - 5",
      "B(mbcnt_hi)(-1, B(mbcnt_lo)(-1, a))",
      "B(mbcnt_hi)(wide >> 32, B(mbcnt_lo)(wide & 0xffffffff, b))",
      "B(mbcnt_hi)(B(read_exec_hi)(), B(mbcnt_lo)(B(read_exec_lo)(), 0))",
      "B(readfirstlane)(__builtin_amdgcn_workitem_id_x() / warpSize) - 1",
      "-__AMDGCN_WAVEFRONT_SIZE / 2 + sizeof(char[warpSize])"};
  for (unsigned Predicate = 32; Predicate <= 41; ++Predicate)
    for (StringRef Call : {"uicmp)(a, b", "sicmp)(wide, -1", "uicmpl)(a, wide", "sicmpl)(b, a | 1"})
      All.push_back(formatv("B({0}, {1})", Call, Predicate));
  for (unsigned Predicate = 1; Predicate <= 14; ++Predicate)
    for (StringRef Call : {"fcmpf)(x, a", "fcmp)(x, 1"})
      All.push_back(formatv("B({0}, {1})", Call, Predicate));
  return All;
}

Source legacyKernel() {
  std::string Text = R"(#include "tests/support/MiniHip.h"
KERNEL(legacy, WAVEFOLD_BLOCK(128)) {
  u32 thread = __builtin_amdgcn_workitem_id_x(), b = in[thread] % 3 - 1;
  int a = in[thread] / 3 % 5 - 2;
  u64 wide = thread % 3 ? a : u64(in[thread]) << 32 | b;
  float x = thread % 7 ? float(int(b)) : __builtin_nanf("");
  u64 *next = (u64 *)out + thread;
  if (thread % 5 == 0)
    return;
)";
  for (const std::string &Expression : legacyExpressions())
    Text += "  *next = " + Expression + ", next += 128;\n";
  // Spelled out, as the rewriter leaves what a macro makes.
  for (size_t At; (At = Text.find("B(")) != std::string::npos;)
    Text.erase(Text.find(')', At), 1).replace(At, 2, "__builtin_amdgcn_");
  return Source::hip(Text + "}\n");
}

TEST_P(Rewrite, LegacyFixesKeepEveryValue) {
  static const Migrated Kernel = {{"legacy.hip", legacyKernel()}};
  ASSERT_EQ(Kernel.Status, 0) << "a warning is left";
  Source After = Source::file(Kernel.Main);
  EXPECT_FALSE(StringRef(After.Text).contains("cmp"));
  auto Run = [&](const Source &Input) {
    return program(Input).run("legacy", Launch(1, Threads), randomWords(Threads, 2),
                              2 * Threads * legacyExpressions().size());
  };
  EXPECT_TRUE(sameWords(Run(After), Run(legacyKernel())));
}

/// Each kernel is right on wave32 as it stands. The first has a fix, and the others tempt it.
constexpr StringRef NarrowKernels = R"(#include "tests/support/MiniHip.h"
#define THREAD __builtin_amdgcn_workitem_id_x()
#define ODD __builtin_amdgcn_uicmp(in[THREAD] & 1, 0, 33)
KERNEL(mended) {
  u32 odd = ODD;
  u32 lane = THREAD % warpSize, sum = __builtin_popcount(odd & ((1u << lane) - 1));
  for (u32 left = ODD; left; left &= left - 1)
    sum += 31 - __builtin_clz(left);
  out[THREAD] = sum;
}
KERNEL(cleared) {
  u64 left = ~0ull;
  u32 odd = ODD;
  left &= ~odd;
  out[THREAD] = __builtin_popcountll(left);
}
KERNEL(inverted) {
  u64 others = ~(1u << THREAD % warpSize);
  out[THREAD] = __builtin_popcount(ODD & others) + __builtin_popcountll(others);
}
KERNEL(compared) {
  u32 odd = ODD;
  out[THREAD] = -(long long)in[THREAD] < odd;
}
)";

TEST(BugFixes, KeepEveryValueOnWave32) {
  Source Before = Source::hip(NarrowKernels.str());
  Migrated Kernels = {{"narrow.hip", Before}};
  Source After = Source::file(Kernels.Main);
  EXPECT_TRUE(StringRef(After.Text).contains("63 - __builtin_clzll(left)"));
  Words In = randomWords(Threads, 3);
  for (const Build &How : builds(allGpus(), {Plugin})) {
    if (How.Target.WaveSize != 32)
      continue;
    Program Old(Before, How), New(After, How);
    for (StringRef Kernel : {"mended", "cleared", "inverted", "compared"})
      EXPECT_TRUE(sameWords(New.run(Kernel, Launch(1, Threads), In, Threads),
                            Old.run(Kernel, Launch(1, Threads), In, Threads)))
          << Kernel.str();
  }
}

WAVEFOLD_TEST_BUILDS(Rewrite, builds(allGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
