// Ranks, own bits and lane conditions, and their look-alikes, give the host's values.
#include "tests/execution/ExecMasks.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace wavefold::test {
namespace {

using u32 = uint32_t;
using u64 = uint64_t;

/// l is the lane and a its word. m is a ballot, e the exec mask, s a uniform mask with bits in both
/// halves, and d a mask that differs in each lane.
struct Case {
  const char *Text;
  u32 (*Value)(u32 l, u32 a, u64 m, u64 e, u64 s, u64 d);
};
#define ANY [[maybe_unused]]
#define CASE(Expression)                                                                           \
  Case {                                                                                           \
    #Expression, [](ANY u32 l, ANY u32 a, ANY u64 m, ANY u64 e, ANY u64 s, ANY u64 d) -> u32 {     \
      return Expression;                                                                           \
    }                                                                                              \
  }
u32 pop(u64 Mask) { return llvm::popcount(Mask); }

// clang-format off
const Case Cases[] = {
    CASE(pop(m & ((1ull << l) - 1))), CASE(a + pop(e & ((1ull << l) - 1))),
    CASE(pop(m & e & ~(~0ull << l))), CASE(pop(s & e & ~(~0ull << l))),
    CASE(pop(m & ((2ull << l) - 1))), CASE(pop(e << (63 - l))), CASE(pop(s << 1 << (63 - l))),
    CASE(pop(m >> l)), CASE(pop(s >> l)), CASE(pop(m >> l >> 1)), CASE(pop(s & ~1ull << l)),
    CASE(pop(d & ((1ull << l) - 1))), CASE(pop(d << (63 - l))), CASE(pop(d >> l)),
    CASE(pop(u32(m) & u32((1ull << l) - 1))), CASE(pop(u32(m >> 32) & u32(((1ull << l) - 1) >> 32))),
    CASE(pop(m & 0xf0f0f0f0f0f0f0f0 & ((1ull << l) - 1))), CASE(pop(u32(s) & u32((2ull << l) - 1))),
    CASE(pop(m & ((1ull << l % 32) - 1))), CASE(pop(m & ((1ull << (l ^ 1)) - 1))),
    CASE(pop(m & (1ull << l))), CASE(pop(m % (1ull << l))), CASE(pop(m >> (l & 48) & ((1u << l % 16) - 1))),

    CASE(m >> l & 1), CASE(s >> l & 1 ? a : 5), CASE((s & 1ull << l) == 0), CASE(d >> l & 1),
    CASE(static_cast<long long>(s << (63 - l)) < 0), CASE(static_cast<long long>(m << (63 - l)) >= 0),
    CASE(m >> 1 >> l & 1), CASE((m & s & 1ull << l) != 0), CASE(u32(s) >> l % 32 & 1),
    CASE(u64(u32(s)) >> l & 1), CASE(m >> (l ^ 1) & 1), CASE((m >> l & 3) != 0), CASE(e >> l & 1),

    CASE(l % 2 ? a : 9), CASE(l % 3 == 1 && l < 50 ? a : 9), CASE(l == 31 || l == 63 ? a : 9),
    CASE(l >= 5 ? a : 9), CASE(l >= 20 ? 1 : 0), CASE(l < 31 ? 7 : a * a),
    CASE((l >= 31 ? a : 0) + (a & 1 ? 0 : pop(m))), CASE(l < 64), CASE(l / 32), CASE((l | 63) + a), CASE(l + a), CASE(l % 32 + a), CASE(l * l % 4 < 2),
};
// clang-format on

class LaneMasks : public BuildTest {};

TEST_P(LaneMasks, GiveTheHostsValues) {
  std::string Text = "#include \"tests/support/MiniHip.h\"\n#define pop __popcll\n";
  for (auto [Index, C] : llvm::enumerate(Cases))
    Text += formatv(R"(KERNEL(k{0}) {{
      u32 l = __lane_id(), t = threadIdx.x, a = in[t];
      if (!in[64 + t]) return;
      u64 m = __ballot(a & 1), e = __builtin_amdgcn_read_exec();
      u64 s = u64(in[1]) << 32 | in[0], d = s * a;
      out[t] = {1};
    }
    )",
                    Index, C.Text);

  Program Code = program(Source::hip(Text));
  for (auto [Index, C] : llvm::enumerate(Cases))
    for (u64 Exec : execMasks(waveSize(), Index)) {
      const Words In = valuesAndFlags(Exec);
      u64 Votes = 0, Uniform = u64(In[1]) << 32 | In[0];
      for (unsigned Lane : activeLanes(Exec))
        Votes |= u64(In[Lane] & 1) << Lane;
      Words Expected(64, Unwritten);
      for (unsigned Lane : activeLanes(Exec))
        Expected[Lane] = C.Value(Lane, In[Lane], Votes, Exec, Uniform, Uniform * In[Lane]);
      EXPECT_TRUE(
          sameWords(Code.run(formatv("k{0}", Index).str(), {1, waveSize()}, In, 64), Expected))
          << C.Text << " under " << std::hex << Exec;
    }
}

// Lanes leave the loop in different turns, so afterwards the ballot is no longer one mask.
TEST_P(LaneMasks, OwnBitOfAMaskThatLeftALoop) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 l = __lane_id(), turn = 0;
      u64 m;
      do m = __ballot(in[l] >> turn & 1); while (++turn <= l % 5);
      out[l] = m >> l & 1 ? 11 : 22;
    })"));
  Words In = randomWords(64, 3), Expected;
  for (unsigned Lane = 0; Lane < waveSize(); ++Lane)
    Expected.push_back(In[Lane] >> Lane % 5 & 1 ? 11 : 22);
  EXPECT_TRUE(sameWords(Code.run("k", {1, waveSize()}, In, waveSize()), Expected));
}

TEST_P(LaneMasks, BallotOfALaneConditionLeavesOutInactiveLanes) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 l = __lane_id();
      if (!in[64 + l]) return;
      out[l] = __popcll(__ballot(l % 4 != 0)) + 100 * __popcll(__ballot(l % 8 < 3 || in[l] & 1));
    })"));
  for (u64 Exec : execMasks(waveSize(), 2)) {
    Words In = valuesAndFlags(Exec), Expected(64, Unwritten);
    u32 Total = 0;
    for (unsigned Lane : activeLanes(Exec))
      Total += (Lane % 4 != 0) + 100 * (Lane % 8 < 3 || In[Lane] & 1);
    for (unsigned Lane : activeLanes(Exec))
      Expected[Lane] = Total;
    EXPECT_TRUE(sameWords(Code.run("k", {1, waveSize()}, In, 64), Expected));
  }
}

TEST_P(LaneMasks, LoopThatExitsOnItsOwnBitWakesNoLane) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      __shared__ u64 masks[8];
      u32 l = __lane_id(), turn = 0;
      masks[l % 8] = in[l % 8];
      __syncthreads();
      if (l % 4 == 0) {
        while (!(masks[turn] >> l & 1)) ++turn;
        out[l] = turn;
      }
    })"));
  Words Expected(8, Unwritten);
  Expected[0] = 0, Expected[4] = 1;
  EXPECT_EQ(Code.run("k", {1, 8}, {0x0f, ~0u, 0, 0, 0, 0, 0, 0}, 8), Expected);
}

// Lane 0 never sets the mask, and does not use it.
TEST_P(LaneMasks, OwnBitOfAMaskThatSomeLanesSet) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      __shared__ u64 masks[4];
      u32 l = __lane_id(), result = 7;
      masks[l % 4] = in[l % 4];
      __syncthreads();
      u64 mask;
      bool isOdd = threadIdx.x & 1;
      if (isOdd) mask = masks[3], out[4] = 1;
      __syncthreads();
      if (isOdd) result = mask >> l & 1 ? l : 50;
      out[l] = result;
    })"));
  for (uint32_t Mask : {0b0010, 0b1000})
    EXPECT_EQ(Code.run("k", {1, 4}, {0, 0, 0, Mask}, 5),
              Words({7, Mask & 2 ? 1u : 50, 7, Mask & 8 ? 3u : 50, 1}));
}

// The loop is one register above a step of occupancy, so LLVM 19 would count again in the branch.
TEST_P(LaneMasks, RankAmongActiveLanesIsCountedWhereItIsWritten) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) {
      u32 t = threadIdx.x, turn = 0, crowd[93];
      u32 rank = __builtin_popcount(__builtin_amdgcn_read_exec_lo() & ((1u << __lane_id()) - 1));
      do {
        #pragma unroll
        for (u32 &word : crowd) asm volatile("" : "=v"(word));
        #pragma unroll
        for (u32 word : crowd) asm volatile("" ::"v"(word));
        if ((t + turn) % 2) *(volatile u32 *)&out[t] = rank;
      } while (++turn < in[0] % 2 + 2);
    })"));
  EXPECT_EQ(Code.run("k", {1, 6}, {0}, 6), Words({0, 1, 2, 3, 4, 5}));
}

TEST_P(LaneMasks, WaveSizeBuiltin) {
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    KERNEL(k) { out[threadIdx.x] = __builtin_amdgcn_wavefrontsize(); })"));
  EXPECT_TRUE(sameWords(Code.run("k", {1, 64}, Words(1), 64), Words(64, waveSize())));
}

WAVEFOLD_TEST_BUILDS(LaneMasks, builds(allAndNewGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
