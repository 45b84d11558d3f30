// Shuffles from one lane: a leader's value, an inactive source, and what is loaded through the result.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

const Source Kernels = Source::hip(R"hip(
  #include "tests/support/MiniHip.h"
  #define LEADER(Name, T, Value)                                                   \
    KERNEL(Name) {                                                                 \
      T x;                                                                         \
      if (threadIdx.x % 32 == 0) x = Value;                                        \
      out[threadIdx.x] = eachWord(x, [](u32 word) { return __shfl(word, 0); });    \
    }
  LEADER(leader_float, float, in[0] * 0.5f)
  LEADER(leader_double, double, in[0] * 0.5)
  LEADER(leader_half, f16, f16(in[0]) * f16(0.5f))
  LEADER(leader_atomic, u32, __atomic_load_n(in, __ATOMIC_RELAXED) / 2)
  KERNEL(leader_half_wave) {
    float x;
    if (threadIdx.x < warpSize / 2) x = in[0] * 0.5f;
    x = eachWord(x, [](u32 word) { return __shfl_xor(word, warpSize / 2); });
    out[threadIdx.x] = threadIdx.x < warpSize / 2 ? 100 : u32(x);
  }

  // No fixed lane is written here: LLVM learns it from the branch.
  KERNEL(rotate) {
    u32 lane = threadIdx.x % 32, x = in[threadIdx.x];
    if (lane == 31) x = __shfl(x, lane + 1, 32);
    out[threadIdx.x] = x;
  }
  KERNEL(last) {
    u32 x = in[threadIdx.x];
    asm volatile("" : "+v"(x));
    if (in[64 + threadIdx.x]) out[threadIdx.x] = __shfl(x, warpSize - 1);
  }
  KERNEL(fixed_in_loop) {
    u32 x = in[threadIdx.x], sum = 0;
    asm volatile("" : "+v"(x));
    if (__lane_id() == 0) {
      for (int lane = 0; lane < 3; ++lane) sum += __builtin_amdgcn_ds_bpermute(lane * 4, x);
      out[0] = sum;
    }
  }

  __device__ u32 data[4], ready;
  KERNEL(ticket) {
    if (blockIdx.x == 0) {
      data[3] = 7;
      __atomic_store_n(&ready, 3, __ATOMIC_RELEASE);
      return;
    }
    u32 i = 0;
    if (threadIdx.x % 32 == 0)
      while (!(i = __atomic_fetch_add(&ready, in[0], __ATOMIC_RELAXED))) {}
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
    out[threadIdx.x] = data[__shfl(i, 0)];
  }
  KERNEL(flag, WAVEFOLD_BLOCK(2 * warpSize)) {
    __shared__ u32 set;
    u32 wave = threadIdx.x / warpSize;
    if (threadIdx.x == 0) set = 0;
    __syncthreads();
    if (wave == 0) {
      out[threadIdx.x] = threadIdx.x + 7;
      __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
      __atomic_exchange_n(&set, 1, __ATOMIC_RELAXED);
    } else {
      while (__atomic_fetch_add(&set, 2, __ATOMIC_RELAXED) % 2 == 0) {}
      __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
      out[threadIdx.x] = out[wave];
    }
  }
  KERNEL(acquiring_load, WAVEFOLD_BLOCK(2 * warpSize)) {
    __shared__ u32 set;
    u32 wave = threadIdx.x / warpSize;
    if (threadIdx.x == 0) set = 0;
    __syncthreads();
    if (wave == 0) {
      out[threadIdx.x] = threadIdx.x + 7;
      __atomic_store_n(&set, 1, __ATOMIC_RELEASE);
    } else {
      while (__atomic_load_n(&set, __ATOMIC_ACQUIRE) == 0) {}
      out[threadIdx.x] = out[wave];
    }
  }
  KERNEL(two_barriers, WAVEFOLD_BLOCK(2 * warpSize)) {
    u32 wave = threadIdx.x / warpSize;
    if (wave == 0) {
      out[threadIdx.x] = threadIdx.x + 7;
      __syncthreads();
      __builtin_amdgcn_s_sleep(0);
    } else {
      __syncthreads();
      out[threadIdx.x] = out[wave];
    }
  }
  // No wave can write before another's load, so that may be scalar.
  KERNEL(one_barrier, WAVEFOLD_BLOCK(2 * warpSize)) {
    __syncthreads();
    u32 word = out[256 + threadIdx.x / warpSize];
    out[threadIdx.x + word % 2] = 1;
    __syncthreads();
  }

  KERNEL(two_leave_a_loop) {
    u32 x = in[4 + threadIdx.x], y = in[8 + threadIdx.x], first, second, turn = 0;
    do {
      x += 100, y += 1;
      first = __shfl(x, 0), second = __shfl(y, 1);
    } while (++turn != in[threadIdx.x]);
    out[threadIdx.x] = first + in[12 + second % 4];
  }

  KERNEL(into_assembly) { out[threadIdx.x] = neighbourByAssembly(__shfl_xor(in[threadIdx.x], 2)); }
)hip");

class Broadcasts : public BuildTest {
protected:
  Program Code = program(Kernels);
};

TEST_P(Broadcasts, OfAVariableThatOnlyTheLeaderSets) {
  for (const char *Kernel : {"leader_float", "leader_double", "leader_half", "leader_atomic"})
    EXPECT_TRUE(sameWords(Code.run(Kernel, {1, 64}, {200}, 64), Words(64, 100))) << Kernel;
  if (gpu().permuteSource(0, waveSize() / 2) != 0)
    EXPECT_TRUE(sameWords(Code.run("leader_half_wave", {1, waveSize()}, {200}, waveSize()),
                          Words(waveSize(), 100)));
}

TEST_P(Broadcasts, FromAnInactiveLaneGiveZero) {
  Words Expected(32, 1000);
  Expected.back() = 0;
  EXPECT_TRUE(sameWords(Code.run("rotate", {1, 32}, Words(32, 1000), 32), Expected));

  Words In(128, 1000);
  EXPECT_EQ(Code.run("last", {1, waveSize()}, In, 64)[0], 1000u);
  In[64 + 31] = In[64 + 63] = 0;
  EXPECT_EQ(Code.run("last", {1, waveSize()}, In, 64)[0], 0u);
}

TEST_P(Broadcasts, ReadAnInactiveLaneWhereStockDoes) {
  EXPECT_EQ(Code.run("fixed_in_loop", {1, 3}, {1, 20, 300}, 1),
            stockProgram(Kernels).run("fixed_in_loop", {1, 3}, {1, 20, 300}, 1));
}

// Each lane keeps the values of its own last turn. In the third turn, lane 1 has left.
TEST_P(Broadcasts, LeaveALoopAtDifferentTurns) {
  Words In = {3, 2, 1, 3, 1000, 0, 0, 0, 0, 0, 0, 0, 5, 6, 7, 8};
  EXPECT_EQ(Code.run("two_leave_a_loop", {1, 4}, In, 4), Words({1305, 1207, 1106, 1305}));
}

TEST_P(Broadcasts, LeaveALoadAfterAnAcquireOffTheScalarCache) {
  EXPECT_EQ(Code.run("ticket", {2, 4}, {0}, 4), Words(4, 7));
  for (const char *Kernel : {"flag", "acquiring_load", "two_barriers"})
    EXPECT_EQ(Code.run(Kernel, {1, 2 * waveSize()}, {}, 2 * waveSize()).back(), 8u) << Kernel;
}

TEST_P(Broadcasts, LetALoadBeScalarThatNoWaveWritesFirst) {
  std::string Assembly = assemblyOf(Kernels, GetParam().withoutTrials());
  llvm::StringRef Body =
      llvm::StringRef(Assembly).split("one_barrier:").second.split("s_endpgm").first;
  EXPECT_TRUE(Body.contains("global_store"));
  EXPECT_FALSE(Body.contains("global_load"));
}

TEST_P(Broadcasts, WaitBeforeInlineAssembly) {
  EXPECT_EQ(Code.run("into_assembly", {1, 4}, {0, 1, 2, 3}, 4), Words({3, 2, 1, 0}));
}

WAVEFOLD_TEST_BUILDS(Broadcasts, builds(allAndNewGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
