// Inputs on which stock Clang crashes or computes a wrong value are right with the plugin.
#include "tests/support/Program.h"

#include <numeric>
#include <regex>

namespace wavefold::test {
namespace {

Words upTo(unsigned Count) {
  Words Result(Count);
  std::iota(Result.begin(), Result.end(), 0);
  return Result;
}

class MendedFaults : public BuildTest {
protected:
  static Program openCL() { return program(Source::file("tests/execution/kernels/shapes.cl")); }
  static Program olderIR() { return program(Source::file("tests/execution/kernels/older-ir.ll")); }
};

TEST_P(MendedFaults, LaneIdInPartialGroup) {
  Words Expected(256, Unwritten);
  for (auto [Group, Width] : {std::pair(0, 64), std::pair(1, 40)})
    for (int Flat = 0; Flat < 2 * Width; ++Flat)
      Expected[Group * 128 + Flat / Width * 64 + Flat % Width] = Flat % waveSize();
  Launch Shape = Launch::ofThreads({104, 2}, {64, 2});
  EXPECT_TRUE(sameWords(openCL().run("partial_group", Shape, {}, 256), Expected));
}

TEST_P(MendedFaults, IdsInCallees) {
  EXPECT_EQ(openCL().run("outlined", {1, 256}, {}, waveSize()), upTo(waveSize()));
  EXPECT_EQ(olderIR().run("lane_in_callee", {1, 256}, {}, waveSize()), upTo(waveSize()));
  unsigned Waves = 192 / waveSize();
  EXPECT_EQ(olderIR().run("wave_in_callee", {1, {6, 8, 4}}, {}, Waves), upTo(Waves));
}

TEST_P(MendedFaults, IRThatNamesItsGpuButNotItsWaveSize) {
  const Source Input = Source::ir(
      std::regex_replace(Source::file("tests/execution/kernels/older-ir.ll").Text,
                         std::regex("noinline"), "$& \"target-cpu\"=\"" + gpu().Arch + "\""));
  unsigned Waves = 192 / waveSize();
  EXPECT_EQ(program(Input).run("wave_in_callee", {1, {6, 8, 4}}, {}, Waves), upTo(Waves));
}

TEST_P(MendedFaults, MaskedThreadIdIsNotUniform) {
  Words In = randomWords(256, 1), Expected;
  for (unsigned Thread = 0; Thread < 256; ++Thread)
    Expected.push_back(In[Thread & In[Thread] << 6]);
  EXPECT_TRUE(sameWords(openCL().run("false_uniform", {1, 256}, In, 256), Expected));

  Program Declared = program(Source::hip(R"(
    #include "tests/support/MiniHip.h"
    KERNEL(k, WAVEFOLD_BLOCK(256)) { out[threadIdx.x] = in[threadIdx.x & in[threadIdx.x] << 6]; })"));
  EXPECT_TRUE(sameWords(Declared.run("k", {1, 256}, In, 256), Expected));
}

// LLVM's own search for a path gives up after 32 blocks.
TEST_P(MendedFaults, LoadOfWhatAnotherWaveWroteInALongKernel) {
  Program Code = program(Source::hip(R"(
    #include "tests/support/MiniHip.h"
    KERNEL(k) {
      if (__builtin_amdgcn_readfirstlane(threadIdx.x) < 64) {
        out[0] = 7;
        __syncthreads();
        __builtin_amdgcn_s_sleep(1);
      } else {
        __syncthreads();
        out[1] = out[in[0]];
      }
      #pragma unroll
      for (int i = 1; i < 40; ++i)
        if (in[i]) out[2] = i, __builtin_amdgcn_s_sleep(2);
    })"));
  EXPECT_EQ(Code.run("k", {1, 128}, Words(40), 3), Words({7, 7, Unwritten}));
}

TEST_P(MendedFaults, MasksOfTheWrongWidth) {
  Words In = randomWords(waveSize(), 2);
  uint64_t Exec = 0, Negative = 0;
  for (unsigned Lane = 0; Lane < waveSize(); ++Lane) {
    Exec |= uint64_t(In[Lane] & 1) << Lane;
    Negative |= uint64_t(In[Lane] & In[Lane] >> 31) << Lane;
  }
  EXPECT_EQ(olderIR().run("masks", {1, waveSize()}, In, 6),
            Words({uint32_t(Negative), uint32_t(Exec), uint32_t(Exec), uint32_t(Exec >> 32),
                   uint32_t(Negative), uint32_t(Negative >> 32)}));
}

// Were the shuffle made scalar, GlobalISel would give every lane the value of the last turn.
TEST_P(MendedFaults, BroadcastLeavesALoopUnderGlobalISel) {
  Build How = GetParam();
  How.GlobalISel = true;
  Program Code(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 turn = 0, x = in[4 + threadIdx.x], first;
      do first = __shfl(x = x * 3 + 1, 0); while (++turn < in[threadIdx.x]);
      out[threadIdx.x] = first;
    })"),
               How);
  EXPECT_EQ(Code.run("k", {1, 4}, {3, 1, 2, 1, 1, 9, 9, 9}, 4), Words({40, 4, 13, 4}));
}

// LLVM 19 crashes if it is the code generator that finds the last call of a function unreachable.
TEST_P(MendedFaults, RuleLeavesACalleeUnused) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    static __attribute__((device, noinline)) u32 step(u32 x) { return x + __shfl_up(x, 3u, 8u); }
    KERNEL(k, WAVEFOLD_BLOCK(1, 1, 1)) {
      u32 x = in[0];
      if (!in[2]) return;
      if (wavefold::lane_id() & 6)
        for (u32 turn = 0; turn < in[1] % 4; ++turn) x += step(in[3]);
      out[0] = x;
    })"));
  EXPECT_EQ(Code.run("k", {1, 1}, {7, 3, 1, 5}, 1), Words({7}));
}

// The vectoriser leaves a shift of which three elements are poison, and permute freezes it.
TEST_P(MendedFaults, AverageOfSignedBytesInALoop) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    struct alignas(8) Bytes { signed char at[8]; };
    KERNEL(k) {
      Bytes x = ((const Bytes *)in)[threadIdx.x], y = ((const Bytes *)in)[1 + threadIdx.x];
      int turns = in[4];
      _Pragma("nounroll") do
        for (int i = 0; i < 8; ++i) x.at[i] = (x.at[i] + y.at[i] + 1) >> 1;
      while (--turns);
      ((Bytes *)out)[threadIdx.x] = x;
    })"));
  EXPECT_EQ(Code.run("k", {1, 1}, {0x0a0a0a0a, 0x0a0a0a0a, 0x14141414, 0x14141414, 1}, 2),
            Words(2, 0x0f0f0f0f));
}

// A shield puts a move before each of these calls, which must wait for its operand like any other.
TEST_P(MendedFaults, CallWhileItsArgumentIsUnderWay) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    static __attribute__((device, noinline)) float sum(float x) {
      for (int m = 16; m; m /= 2) x += __shfl_xor(x, m);
      return x;
    }
    KERNEL(after_load) {
      float x = as<float>(in[threadIdx.x]);
      if (threadIdx.x < 32) x = sum(x);
      out[threadIdx.x] = as<u32>(x);
    }
    KERNEL(after_exp) {
      float x = __builtin_amdgcn_exp2f(as<float>(in[threadIdx.x]));
      if (in[threadIdx.x + 32] != 5) x = sum(x);
      out[threadIdx.x] = as<u32>(x);
    })"));
  const Words Threes(64, llvm::bit_cast<uint32_t>(3.0f));
  EXPECT_EQ(Code.run("after_load", {1, 32}, Threes, 32),
            Words(32, llvm::bit_cast<uint32_t>(96.0f)));
  EXPECT_EQ(Code.run("after_exp", {1, 32}, Threes, 32),
            Words(32, llvm::bit_cast<uint32_t>(256.0f)));
}

TEST_P(MendedFaults, RunningMaximumOfVectors) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    template <class Element> INLINE u32 runningMax(u32 word) {
      using Vector = Element __attribute__((ext_vector_type(4 / sizeof(Element))));
      Vector x = as<Vector>(word);
      for (int d = 1; d < 32; d *= 2) {
        Vector other = as<Vector>(__shfl_up(as<int>(x), d, 32));
        if (__lane_id() % 32 >= d) x = __builtin_elementwise_max(x, other);
      }
      return as<u32>(x);
    }
    KERNEL(shorts) { out[threadIdx.x] = runningMax<short>(in[threadIdx.x]); }
    KERNEL(chars) { out[threadIdx.x] = runningMax<signed char>(in[threadIdx.x]); })"));
  Words In(waveSize(), 0xf9f9fbfb), Expected = In;
  In[20] = 0xf0f00101;
  std::fill(Expected.begin() + 20, Expected.begin() + 32, 0xf9f90101);
  for (const char *Kernel : {"shorts", "chars"})
    EXPECT_EQ(Code.run(Kernel, {1, waveSize()}, In, waveSize()), Expected) << Kernel;
}

// The executor stops at a permlane swap of gfx950 in any but a full wave.
TEST_P(MendedFaults, ShuffleBetweenRowsInAPartialWave) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(single) { out[threadIdx.x] = __shfl_xor(in[threadIdx.x], 16); }
    KERNEL(summed) {
      u32 x = in[threadIdx.x];
      for (int m = 1; m < 32; m *= 2) x += __shfl_xor(x, m);
      out[threadIdx.x] = x;
    })"));
  Words Expected(20);
  for (unsigned Lane = 0; Lane < 4; ++Lane)
    Expected[Lane] = Expected[16 + Lane] = 1;
  EXPECT_EQ(Code.run("single", {1, 20}, Words(32, 1), 20), Expected);
  EXPECT_EQ(Code.run("summed", {1, 32}, Words(32, 1), 32), Words(32, 32));
}

// The two sums stand behind two tests for a full wave, and their high words are the same.
TEST_P(MendedFaults, NoSwapIsSharedBetweenTwoTests) {
  Program Code = program(Source::hip(R"(
    #include "tests/support/MiniHip.h"
    INLINE u64 sum(u64 bits) {
      double x = as<double>(bits);
      for (int distance = warpSize / 2; distance; distance /= 2)
        x += __shfl_down(x, distance);
      return as<u64>(x);
    }
    KERNEL(k) {
      u64 high = u64(in[threadIdx.x] * 3) << 32;
      u64 first = sum(high | in[64 + threadIdx.x]), second = sum(high | u32(first));
      if (__lane_id() == 0)
        out[0] = second >> 32;
    })"));
  Words In(64, 0x3ff00000 / 3);
  In.resize(128, 0);
  // 16.0, or twice that where a shuffle from the other half reads the lane itself.
  bool Wraps = gpu().permuteSource(0, waveSize() / 2) == 0;
  EXPECT_EQ(Code.run("k", {1, 16}, In, 1), Words{Wraps ? 0x40400000u : 0x40300000u});
}

WAVEFOLD_TEST_BUILDS(MendedFaults, builds(allGpus(), {Plugin}, {0, 3}));

} // namespace
} // namespace wavefold::test
