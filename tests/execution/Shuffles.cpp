// HIP's shuffles and hand-written permutations give the values that ds_bpermute would.
#include "tests/execution/ExecMasks.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace wavefold::test {
namespace {

struct Shuffle {
  const char *Name;
  /// The source lane, by HIP's documentation.
  int (*Source)(int Lane, int Distance, int Width);
  /// Whether distances from the width up to the wave size differ from each other.
  bool ReachesOtherGroups;
};

constexpr Shuffle HipShuffles[] = {
    {"__shfl_up", [](int L, int D, int W) { return L % W < D ? L : L - D; }, false},
    {"__shfl_down", [](int L, int D, int W) { return L % W + D >= W ? L : L + D; }, false},
    {"__shfl_xor", [](int L, int D, int W) { return (L ^ D) / W > L / W ? L : L ^ D; }, true},
};

class Shuffles : public BuildTest {
protected:
  static uint32_t read(const Words &Values, uint64_t Exec, unsigned Lane, unsigned Wanted) {
    unsigned From = gpu().permuteSource(Lane, Wanted);
    return Exec >> From & 1 ? Values[From] : 0;
  }

  /// From LLVM 23, stock Clang makes v_permlane64 of a shuffle from lane ^ 32. That crosses the
  /// halves on GFX11 too, and reads inactive lanes.
  static bool stockSwapsHalves() {
    return LLVM_VERSION_MAJOR >= 23 && GetParam().OptLevel && gpu().generation() >= 11 &&
           waveSize() == 64;
  }
};

TEST_P(Shuffles, EveryDistanceAndWidth) {
  int Wave = waveSize();
  auto Distances = [&](const Shuffle &S, int Width) {
    return 1 + (S.ReachesOtherGroups ? Wave : Width);
  };
  std::string Text = "#include <hip/hip_runtime.h>\n";
  for (const Shuffle &S : HipShuffles)
    for (int Width = 1; Width <= Wave; Width *= 2) {
      Text += formatv("extern \"C\" __global__ void {0}{1}(int *out, const int *in) {{\n"
                      "  int t = threadIdx.x, a = in[t];\n  if (!in[64 + t]) return;\n",
                      S.Name, Width);
      for (int Distance = 0; Distance < Distances(S, Width); ++Distance)
        Text += formatv("  out[{0} * 64 + t] = {1}(a, {0}, {2});\n", Distance, S.Name, Width);
      Text += "}\n";
    }

  Program Code(Source::hip(Text), GetParam().withoutTrials());
  for (const Shuffle &S : HipShuffles)
    for (int Width = 1; Width <= Wave; Width *= 2)
      for (uint64_t Exec : execMasks(Wave, Width)) {
        std::string Kernel = formatv("{0}{1}", S.Name, Width);
        const Words In = valuesAndFlags(Exec);
        Words Out(Distances(S, Width) * 64, Unwritten), Expected = Out;
        for (int Distance = 0; Distance < Distances(S, Width); ++Distance)
          for (unsigned Lane : activeLanes(Exec))
            Expected[Distance * 64 + Lane] = read(In, Exec, Lane, S.Source(Lane, Distance, Width));
        executor::Counts Executed;
        ASSERT_TRUE(Code.launch(Kernel, {1, waveSize()}, {Out, In}, &Executed));
        EXPECT_TRUE(sameWords(Out, Expected)) << Kernel << " under " << std::hex << Exec;
        if (GetParam().With == Plugin && Wave == 32)
          EXPECT_EQ(Executed.Lds, 0u) << Kernel;
      }
}

struct Pattern {
  const char *SourceText, *ReaderText;
  unsigned (*Source)(unsigned l);
  bool (*IsReader)(unsigned l);
};
#define PATTERN(Source, Reader)                                                                    \
  Pattern {                                                                                        \
    #Source, #Reader, []([[maybe_unused]] unsigned l) -> unsigned { return Source; },              \
        []([[maybe_unused]] unsigned l) -> bool { return Reader; }                                 \
  }

// Between them, these reach every row of the table of moves.
// clang-format off
const Pattern Patterns[] = {
    PATTERN(l + 1, true), PATTERN(l - 1, true), PATTERN(l + 1, l != 63), PATTERN(l - 1, l != 0),
    PATTERN(l ^ 7, true), PATTERN(l ^ 15, true), PATTERN(l ^ 31, true), PATTERN(l ^ 32, true),
    PATTERN(l ^ 16, l & 1), PATTERN(l | 15, true), PATTERN(l & ~15, true), PATTERN(l & ~7, true),
    PATTERN(l | 30, true), PATTERN(l & 3, true), PATTERN(l / 2, true), PATTERN(l * 2, true),
    PATTERN(l * 5 + 3, true), PATTERN(l % 3 ? l - 1 : l + 2, l < 30), PATTERN(63 - l, true),
    PATTERN((l & ~15) | ((l + 5) & 15), true), PATTERN((l & ~7) | (l * 3 & 7), true),
    PATTERN((l & ~15) | (0x3d0f7a12c5e8946bull >> l % 16 * 4 & 15), true),
    PATTERN((l & ~15) - 1, l & 16), PATTERN(l < 32 ? l : 31, l >= 32), PATTERN(l < 16 ? l : 15, true),
    PATTERN(l + 20, l == 0), PATTERN(l + 8, l < 8), PATTERN(l + 32, l < 32), PATTERN(l - 3, l % 16 >= 3),
    PATTERN(l - 2, l >= 2), PATTERN(l & 1 ? l - 1 : l + 17, l < 14), PATTERN(l < 8 ? 3 : 20, true),
};
// clang-format on

TEST_P(Shuffles, PermutationsAndLanesThatNobodyReads) {
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  for (auto [Index, P] : llvm::enumerate(Patterns))
    Text += formatv(R"(KERNEL(k{0}) {{
      u32 l = __lane_id(), a = in[l];
      if (!in[64 + l]) return;
      u32 stored = fromLane(a, {1});
      if ({2}) out[l] = stored;
      u32 added = fromLane(~a, {1});
      out[64 + l] = ({2}) ? a + added : a;
      u32 subtracted = fromLane(a * 3, {1});
      out[128 + l] = ({2}) ? a - subtracted : 7;
      u64 wide = fromLane(u64(a >> 1) << 32 | a * 5, {1});
      wide = (({2}) ? wide : 0) + a;
      out[192 + l] = wide ^ wide >> 32;
    }
    )",
                    Index, P.SourceText, P.ReaderText);

  Program Code = program(Source::hip(Text));
  for (auto [Index, P] : llvm::enumerate(Patterns))
    for (uint64_t Exec : execMasks(waveSize(), Index)) {
      const Words In = valuesAndFlags(Exec);
      bool IsSwap = stockSwapsHalves() && llvm::StringRef(P.SourceText) == "l ^ 32";
      if (IsSwap && ~Exec)
        continue;
      Words Expected(256, Unwritten);
      for (unsigned L : activeLanes(Exec)) {
        unsigned From = IsSwap ? P.Source(L) : gpu().permuteSource(L, P.Source(L));
        bool Reads = P.IsReader(L), Gets = Reads && Exec >> From & 1;
        uint32_t A = In[L], B = In[From];
        uint64_t Wide = (Gets ? uint64_t(B >> 1) << 32 | uint32_t(B * 5) : 0) + A;
        Expected[L] = Reads ? Gets * B : Unwritten;
        Expected[64 + L] = A + Gets * ~B;
        Expected[128 + L] = Reads ? A - Gets * B * 3 : 7;
        Expected[192 + L] = Wide ^ Wide >> 32;
      }
      EXPECT_TRUE(
          sameWords(Code.run(formatv("k{0}", Index).str(), {1, waveSize()}, In, 256), Expected))
          << P.SourceText << " read where " << P.ReaderText << " under " << std::hex << Exec;
    }
}

struct RunTimeSource {
  const char *Text;
  unsigned (*Source)(unsigned l, unsigned b);
};
#define SOURCE(Source)                                                                             \
  RunTimeSource {                                                                                  \
    #Source, []([[maybe_unused]] unsigned l, unsigned b) -> unsigned { return Source; }            \
  }

TEST_P(Shuffles, SourceKnownOnlyAtRunTime) {
  // Steps that change only the bits that the hardware ignores, and steps one bit lower.
  // clang-format off
  const RunTimeSource Sources[] = {
      SOURCE(b & 63), SOURCE(b & 31), SOURCE(b & 15), SOURCE((b & 63) + (l & ~63)),
      SOURCE((b & 31) + (l & ~31)), SOURCE((b & 15) + (l & ~15)), SOURCE(b ^ l << 6),
      SOURCE(b ^ l << 5), SOURCE(b ^ l << 4), SOURCE(b & (l << 6 | 63)), SOURCE(b & (l << 5 | 31)),
      SOURCE(b | l << 6), SOURCE(b | l << 4), SOURCE((l << 6) - b),
  };
  // clang-format on
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  for (auto [Index, S] : llvm::enumerate(Sources))
    Text += formatv(R"(KERNEL(k{0}) {{
      u32 l = __lane_id(), b = in[l];
      if (in[64 + l]) out[l] = fromLane(b, {1});
    }
    )",
                    Index, S.Text);

  Program Code = program(Source::hip(Text));
  for (auto [Index, S] : llvm::enumerate(Sources))
    for (uint64_t Exec : execMasks(waveSize(), Index)) {
      const Words In = valuesAndFlags(Exec);
      Words Expected(64, Unwritten);
      for (unsigned Lane : activeLanes(Exec))
        Expected[Lane] = read(In, Exec, Lane, S.Source(Lane, In[Lane]));
      EXPECT_TRUE(
          sameWords(Code.run(formatv("k{0}", Index).str(), {1, waveSize()}, In, 64), Expected))
          << S.Text << " under " << std::hex << Exec;
    }
}

TEST_P(Shuffles, ReductionReadByLaneZero) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(sum) {
      u32 l = __lane_id(), a = in[l];
      if (!in[64 + l]) return;
      for (int d = warpSize / 2; d > 0; d /= 2) a += __shfl_down(a, d);
      if (l == 0) *out = a;
    })"));
  for (uint64_t Exec : execMasks(waveSize(), 1)) {
    Exec |= 1;
    const Words In = valuesAndFlags(Exec);
    Words Sums = In;
    for (unsigned Distance = waveSize() / 2; Distance > 0; Distance /= 2) {
      Words Before = Sums;
      for (unsigned Lane = 0; Lane < Distance; ++Lane)
        Sums[Lane] += read(Before, Exec, Lane, Lane + Distance);
    }
    EXPECT_EQ(Code.run("sum", {1, waveSize()}, In, 1), Words{Sums[0]}) << std::hex << Exec;
  }
}

// Each move is used in one branch only, or is invariant in a loop, which tempts LLVM to move it.
TEST_P(Shuffles, MovesStayUnderTheirOwnMask) {
  const unsigned Distances[] = {1, 5, 16, 21, stockSwapsHalves() ? 33u : 32u};
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  for (unsigned Distance : Distances)
    Text += formatv(R"(KERNEL(k{0}) {{
      u32 l = __lane_id(), a = in[l], total = 0;
      u32 sunk = fromLane(a, l ^ {0}), eighth = fromLane(a, (l & ~7) | (l * 3 + 1) % 8);
      if (in[64 + l]) out[l] = sunk + eighth;
      #pragma nounroll
      for (u32 turn = 0; turn < in[64 + l] * 2; ++turn) total = total * 3 + fromLane(a, l ^ {0});
      out[64 + l] = total;
      if (l == 0) out[128] = a & 1;
    }
    )",
                    Distance);
  Program Code = program(Source::hip(Text));
  for (unsigned Distance : Distances) {
    auto [All, Some, Most] = execMasks(waveSize(), Distance);
    Words In = valuesAndFlags(Some), Expected(129, Unwritten);
    for (unsigned L : activeLanes(All)) {
      bool IsIn = Some >> L & 1;
      if (IsIn)
        Expected[L] = read(In, All, L, L ^ Distance) + In[(L & ~7) | (L * 3 + 1) % 8];
      Expected[64 + L] = IsIn * 4 * read(In, Some, L, L ^ Distance);
    }
    Expected[128] = In[0] & 1;
    EXPECT_TRUE(
        sameWords(Code.run(formatv("k{0}", Distance).str(), {1, waveSize()}, In, 129), Expected))
        << Distance;
  }
}

// With their sources swapped, the instructions of each pair would look alike.
TEST_P(Shuffles, ConsumersThatMirrorEachOtherStayApart) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 l = threadIdx.x, a = in[l], b = in[2 + l];
      float x = int(a), moved = __shfl_xor(x, 1);
      out[l] = int(__builtin_fabsf(moved) + x);
      out[2 + l] = int(moved + __builtin_fabsf(x));
      out[4 + l] = __shfl_xor(a, 1) & b;
      out[6 + l] = __shfl_xor(b, 1) & a;
      u32 other = __shfl_xor(b * 2, 1);
      out[8 + l] = other < b * 2 ? 7 : a;
      out[10 + l] = other > b * 2 ? 9 : a;
    })"));
  EXPECT_EQ(Code.run("k", {1, 2}, {5, -3u, 14, 3}, 12),
            Words({8, 2, 2, 8, 12, 1, 1, 12, 7, -3u, 5, 9}));
}

// LLVM would fold each of these moves into an instruction that has no such DPP form.
TEST_P(Shuffles, WideAndScalarConsumers) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 l = threadIdx.x, y = in[8 + l], n = in[10];
      out[l] = __builtin_bit_cast(u64, double(__shfl_xor(in[l], 1))) >> 32;
      out[2 + l] = (u64(__shfl_xor(in[2 + l], 1)) * y + (u64(y) << 40)) >> 24;
      out[4 + l] = __shfl_xor(in[4 + l], 1) * 8 + y;
      out[6 + l] = __shfl_xor(in[6 + l], 1) < n ? y : 1;
    })"));
  EXPECT_EQ(Code.run("k", {1, 2}, {1, 2, 1 << 24, 1 << 25, 3, 4, 5, 9, 10, 20, 7}, 8),
            Words({0x40000000, 0x3ff00000, 0xa0000 + 20, 0x140000 + 20, 42, 44, 1, 20}));
}

// The branch has no room for the folded instruction's result, and its source lane is not there.
TEST_P(Shuffles, AFoldedMoveIsNotRepeatedUnderAnotherMask) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k, __attribute__((amdgpu_num_vgpr(24)))) {
      const volatile u32 *from = in;
      volatile u32 *to = out;
      u32 l = threadIdx.x, x = from[l], y = from[2 + l], z = from[4 + l];
      u32 folded = (__shfl_xor(x, 1) & y) | z;
      to[l] = folded;
      if (l & 1) {
        u32 crowd[40];
        #pragma unroll
        for (u32 &word : crowd) word = from[l];
        #pragma unroll
        for (u32 word : crowd) to[2] = word;
        to[3] = folded;
      }
      to[4 + l] = x, to[4 + l] = y, to[4 + l] = z;
    })"));
  EXPECT_EQ(Code.run("k", {1, 2}, {0x30, 0x50, 0xff, 0xff, 1, 2}, 6),
            Words({0x51, 0x32, 0x50, 0x32, 1, 2}));
}

// The shape, or the lane id's range, makes each of these operands a constant.
TEST_P(Shuffles, WhatARuleMakesConstantIsStillShuffled) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    static __device__ u32 sum(u32 v) {
      for (int d = 16; d > 0; d /= 2) v += __shfl_down(v, d, 32);
      return v;
    }
    static __device__ u32 isLane() { return __lane_id() < warpSize; }
    KERNEL(size, WAVEFOLD_BLOCK(20)) { out[threadIdx.x] = sum(blockDim.x); }
    KERNEL(bound, WAVEFOLD_BLOCK(20)) { out[threadIdx.x] = sum(threadIdx.x < 20); }
    KERNEL(range) { out[threadIdx.x] = sum(isLane()); }
    KERNEL(twice) { out[threadIdx.x] = sum(__shfl(in[threadIdx.x], 0)); }
    KERNEL(last, WAVEFOLD_BLOCK(warpSize)) {
      out[threadIdx.x] = fromLane(threadIdx.x, blockDim.x - 1);
    })"));
  EXPECT_EQ(Code.run("size", {1, 20}, {}, 20)[0], 400u);
  EXPECT_EQ(Code.run("bound", {1, 20}, {}, 20)[0], 20u);
  EXPECT_EQ(Code.run("range", {1, 20}, {}, 20)[0], 20u);
  EXPECT_EQ(Code.run("twice", {1, 20}, Words(20, 3), 20)[0], 60u);
  EXPECT_EQ(Code.run("last", {1, waveSize()}, {}, waveSize())[0],
            gpu().permuteSource(0, waveSize() - 1));
}

/// From LLVM 23, only at -O0 does stock Clang keep every shuffle as it is.
constexpr unsigned PlainLevel = LLVM_VERSION_MAJOR >= 23 ? 0 : 3;

// The newest HIP headers use this intrinsic. Unlike ds_bpermute, it crosses the halves of any wave64.
TEST_P(Shuffles, TheWaveShuffleIntrinsic) {
  if (LLVM_VERSION_MAJOR < 22 || gpu().name() == "gfx1030_w64")
    GTEST_SKIP() << "stock LLVM cannot compile the intrinsic here";
  const unsigned Distances[] = {1, 7, 8, waveSize() / 2, waveSize() - 1};
  std::string Text = R"(#include "tests/support/MiniHip.h"
    __device__ u32 shuffle(u32, u32) __asm("llvm.amdgcn.wave.shuffle.i32");
    KERNEL(sum) {
      u32 l = __lane_id(), a = in[l];
      for (int d = 1; d < warpSize; d *= 2) a += shuffle(a, l ^ d);
      out[l] = a;
    }
    )";
  for (unsigned Distance : Distances)
    Text += formatv("KERNEL(k{0}) {{ u32 l = __lane_id(); out[l] = shuffle(in[l], l ^ {0}); }\n",
                    Distance);
  Program Code = program(Source::hip(Text)),
          Original(Source::hip(Text), {gpu(), Stock, PlainLevel});
  const Words In = randomWords(64, 3);
  // Where LLVM emulates the crossing, an inactive source lane gives whatever its register holds.
  bool IsEmulated = gpu().permuteSource(0, waveSize() - 1) != waveSize() - 1;
  for (const std::string &Kernel : Code.kernelNames())
    for (unsigned Threads : {waveSize(), waveSize() - 3 * (!IsEmulated && !stockSwapsHalves())})
      EXPECT_TRUE(sameWords(Code.run(Kernel, {1, Threads}, In, 64),
                            Original.run(Kernel, {1, Threads}, In, 64)))
          << Kernel;
  if (GetParam().With == Plugin)
    EXPECT_NE(assemblyOf(Source::hip(Text), GetParam()).find("quad_perm"), std::string::npos);
}

std::vector<Build> shuffleBuilds() {
  // The stock builds show that the expected values are stock's.
  std::vector<Build> All = builds(allGpus(), {Plugin});
  llvm::append_range(All, builds(gpusNamed("gfx942 gfx1100_w64"), {Stock}, {PlainLevel}));
  return All;
}
WAVEFOLD_TEST_BUILDS(Shuffles, shuffleBuilds());

} // namespace
} // namespace wavefold::test
