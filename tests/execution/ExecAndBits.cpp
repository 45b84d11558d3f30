// No exec read moves across a divergent branch, and packs and reversals keep their values.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

/// A thread's inputs, and those of the active lanes of its wave.
struct View {
  uint32_t A, B;
  /// Of the first active lane.
  uint32_t FirstA, FirstB;
  /// The active lanes whose A satisfies a condition.
  std::function<uint64_t(llvm::function_ref<bool(uint32_t)>)> Where;

  uint64_t exec() const {
    return Where([](uint32_t) { return true; });
  }
  uint64_t sameArm() const {
    return Where([&](uint32_t Other) { return Other % 2 == A % 2; });
  }
  uint64_t reaching(unsigned Round) const {
    return Where([&](uint32_t Other) { return Other % 8 >= Round; });
  }
};

#define EXPECT_EACH(Kernel, ...)                                                                   \
  check(Kernel, [&](const View &V) -> uint64_t { return __VA_ARGS__; })

class ExecAndBits : public BuildTest {
protected:
  static void check(const std::string &Kernel, llvm::function_ref<uint64_t(const View &)> Right) {
    constexpr unsigned Threads = 100;
    Program Code = program(Source::file("tests/execution/kernels/exec-and-bits.hip"));
    for (unsigned ActiveInEight : {8, 3}) {
      Words In = randomWords(3 * Threads, ActiveInEight), Expected(2 * Threads, Unwritten);
      for (unsigned Thread = 0; Thread < Threads; ++Thread)
        In[3 * Thread + 2] = In[3 * Thread + 2] % 8 < ActiveInEight;
      for (unsigned Thread = 0; Thread < Threads; ++Thread) {
        if (!In[3 * Thread + 2])
          continue;
        unsigned Base = Thread - Thread % waveSize();
        View V = {
            In[3 * Thread], In[3 * Thread + 1], 0, 0, [&](auto Condition) {
              uint64_t Mask = 0;
              for (unsigned Other = Base; Other < std::min(Base + waveSize(), Threads); ++Other)
                Mask |= uint64_t(In[3 * Other + 2] && Condition(In[3 * Other])) << (Other - Base);
              return Mask;
            }};
        unsigned First = Base + llvm::countr_zero(V.exec());
        V.FirstA = In[3 * First];
        V.FirstB = In[3 * First + 1];
        uint64_t Result = Right(V);
        Expected[2 * Thread] = Result;
        Expected[2 * Thread + 1] = Result >> 32;
      }
      ASSERT_TRUE(sameWords(Code.run(Kernel, {1, Threads}, In, 2 * Threads), Expected)) << Kernel;
    }
  }
};

TEST_P(ExecAndBits, ExecIsReadWhereItIsWritten) {
  if (GetParam().With == Stock && waveSize() == 32)
    GTEST_SKIP() << "stock Clang may read exec_hi";
  for (const char *Kernel : {"before_and_in_branch", "icmp_in_branch"})
    EXPECT_EACH(Kernel, V.exec() - (V.A & 1 ? V.sameArm() : 0));
  EXPECT_EACH("in_both_arms", V.sameArm());
  EXPECT_EACH("used_only_in_branch", V.A & 1 ? V.exec() : 0);
  EXPECT_EACH("last_round", V.reaching(V.A % 8));
  check("every_round", [](const View &V) {
    unsigned Total = 0;
    for (unsigned Round = 1; Round <= V.A % 8; ++Round)
      Total += llvm::popcount(V.reaching(Round));
    return Total;
  });
}

TEST_P(ExecAndBits, Packs) {
  auto Pack = [](uint32_t Low, uint32_t High) { return Low % 65536 + High * 65536; };
  EXPECT_EACH("pack", Pack(V.A, V.B));
  EXPECT_EACH("pack_commuted", Pack(V.A, V.B));
  EXPECT_EACH("pack_of_sum", Pack(V.A, V.A + V.B));
  EXPECT_EACH("pack_uniform_low", Pack(V.FirstA, V.B));
  EXPECT_EACH("pack_uniform_high", Pack(V.A, V.FirstB));
  EXPECT_EACH("pack_uniform", Pack(V.FirstA, V.FirstB));
  EXPECT_EACH("pack_shared_mask", uint64_t(V.A & 0xffff) << 32 | Pack(V.A, V.B));
  EXPECT_EACH("pack_other_mask", (V.A & 0x1ffff) | V.B << 16);
  EXPECT_EACH("pack_other_shift", (V.A & 0xffff) | V.B << 15);
  EXPECT_EACH("pack_no_mask", V.A | V.B << 16);
}

TEST_P(ExecAndBits, Reversals) {
  for (unsigned Bits : {8, 16, 32, 64}) {
    auto Reversed = [&](uint32_t Low, uint64_t High) {
      uint64_t Result = 0;
      for (unsigned Bit = 0; Bit < std::max(Bits, 32u); ++Bit)
        Result |= ((High << 32 | Low) >> Bit & 1) << (Bit ^ (Bits - 1));
      return Result;
    };
    std::string Kernel = "reverse_" + std::to_string(Bits);
    EXPECT_EACH(Kernel, Reversed(V.A, V.B));
    EXPECT_EACH(Kernel + "_uniform", Reversed(V.FirstA, V.FirstB));
  }
}

WAVEFOLD_TEST_BUILDS(ExecAndBits, builds(allAndNewGpus(), {Stock, Plugin}, {0, 3}));

} // namespace
} // namespace wavefold::test
