// What the executor refuses, and how it says so.
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

const Source Kernels = Source::hip(R"hip(
  #include "tests/support/MiniHip.h"
  KERNEL(unset) {
    u32 vector, scalar;
    asm volatile("v_mov_b32 %0, v40\n s_mov_b32 %1, s40" : "=v"(vector), "=s"(scalar)::"v40", "s40");
    __shared__ volatile u32 lds[64];
    out[threadIdx.x * 3] = vector;
    out[threadIdx.x * 3 + 1] = scalar;
    out[threadIdx.x * 3 + 2] = lds[threadIdx.x];
  }
  KERNEL(copy, __launch_bounds__(64)) { out[threadIdx.x] = in[threadIdx.x]; }
  KERNEL(write_input) { const_cast<u32 *>(in)[threadIdx.x] = 1; }
  KERNEL(index_lds) {
    __shared__ volatile u32 lds[4];
    lds[in[0]] = 1;
  }
  KERNEL(index_scratch) {
    volatile u32 stack[4];
    stack[in[0]] = 1;
  }
  KERNEL(trap_if) { if (in[0]) __builtin_trap(); }
  KERNEL(spin) { while (*(volatile u32 *)in) {} }
  KERNEL(unknown) { asm volatile("v_cubeid_f32 v0, v0, v0, v0" ::: "v0"); }
  KERNEL(counted) {
    for (u32 i = 0; i < in[0]; ++i)
      asm volatile("v_mov_b32 v1, 0\n v_mov_b32 v2, 0\n ds_swizzle_b32 v1, v2\n"
 "s_waitcnt lgkmcnt(0)" ::: "v1", "v2");
  }
  KERNEL(delay) {
    u64 start = __builtin_readcyclecounter();
    while (u32(__builtin_readcyclecounter() - start) < in[0]) {}
    out[0] = 1;
  }
  KERNEL(block_ids) {
    out[blockIdx.x + 2 * (blockIdx.y + 3 * blockIdx.z)] =
        blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z;
  }
)hip");

class Strictness : public BuildTest {
protected:
  Program Code = program(Kernels);

  testing::AssertionResult stops(const char *Kernel, const Launch &Shape, const Words &In,
                                 std::initializer_list<llvm::StringRef> Phrases) const {
    Words Out(64);
    std::string Message = Code.launch(Kernel, Shape, {Out, In}).message();
    for (llvm::StringRef Phrase : Phrases)
      if (!llvm::StringRef(Message).contains(Phrase))
        return testing::AssertionFailure() << "no '" << Phrase.str() << "' in '" << Message << "'";
    return testing::AssertionSuccess();
  }
};

TEST_P(Strictness, NothingStartsAsZero) {
  Words Out = Code.run("unset", {1, 64}, {}, 3 * 64);
  EXPECT_EQ(llvm::count(Out, 0u) + llvm::count(Out, Unwritten), 0);
  EXPECT_NE(Out[0], Out[3]);
}

TEST_P(Strictness, AccessOutOfBounds) {
  EXPECT_TRUE(
      stops("copy", {1, 8}, Words(7), {"lane 7 reads 4 bytes out", "global_load", "at 0x"}));
  EXPECT_TRUE(stops("write_input", {1, 1}, {0}, {"lane 0 writes 4 bytes out"}));
  Code.run("index_lds", {1, 1}, {3}, 0);
  EXPECT_TRUE(stops("index_lds", {1, 1}, {4}, {"LDS address 0x10"}));
  Code.run("index_scratch", {1, 1}, {3}, 0);
  EXPECT_TRUE(stops("index_scratch", {1, 1}, {64}, {"scratch address"}));
}

TEST_P(Strictness, Trap) {
  Code.run("trap_if", {1, 1}, {0}, 0);
  EXPECT_TRUE(stops("trap_if", {1, 1}, {1}, {"trapped", "'s_trap 2' at 0x"}));
}

TEST_P(Strictness, StepLimit) {
  Launch Shape(1, 1);
  Shape.StepLimit = 1000;
  EXPECT_TRUE(stops("spin", Shape, {1}, {"step limit", "at 0x"}));
}

TEST_P(Strictness, WaitForAnotherBlock) {
  Launch Shape(1, 1);
  Shape.StepLimit = UINT64_MAX;
  if (gpu().Arch != "gfx900")
    GTEST_SKIP() << "It takes millions of steps, and is alike on all GPUs.";
  EXPECT_TRUE(stops("spin", Shape, {1}, {"keeps waiting for a later block"}));
}

TEST_P(Strictness, UnknownInstruction) {
  EXPECT_TRUE(stops("unknown", {1, 1}, {}, {"unknown instruction: 'v_cubeid_f32 v0", "at 0x"}));
}

TEST_P(Strictness, AFaultOutlivesItsCode) {
  auto Fail = [] {
    CodeObject Own = llvm::cantFail(compile(Kernels, GetParam()));
    Words Out;
    return executor::run(Own, "unknown", {1, 1}, {Out, Words()}).takeError();
  };
  std::string Message = toString(Fail());
  EXPECT_NE(Message.find("'v_cubeid_f32 v0, v0, v0, v0'"), std::string::npos) << Message;
}

TEST_P(Strictness, BadLaunch) {
  EXPECT_TRUE(stops("missing", {1, 1}, {}, {"no kernel is named 'missing'", "copy"}));
  EXPECT_TRUE(stops("copy", {1, 65}, {}, {"limit of 64 threads"}));
  EXPECT_TRUE(stops("copy", {0, 1}, {}, {"size is 0"}));
  EXPECT_TRUE(stops("copy", {1, 1, 65537}, {}, {"64 KB of LDS"}));
  Words Out(1);
  EXPECT_STREQ(Code.launch("copy", {1, 1}, {Out}).message(),
               "copy: the kernel takes 2 arguments, not 1");
  EXPECT_STREQ(Code.launch("copy", {1, 1}, {Out, 1}).message(),
               "copy: argument 2 must be global_buffer, of 8 bytes");
}

TEST_P(Strictness, CountsOnceForEachWave) {
  auto Executed = [&](uint32_t Rounds) {
    executor::Counts Total;
    Words Out;
    EXPECT_TRUE(Code.launch("counted", {3, 2 * waveSize()}, {Out, Words{Rounds}}, &Total));
    return Total;
  };
  executor::Counts Few = Executed(1), Many = Executed(3);
  EXPECT_EQ(Many.Lds, 6u * 3);
  EXPECT_EQ(Many.Vector - Few.Vector, 6u * 2 * 2);
  EXPECT_GT(Many.Branch, Few.Branch);
  EXPECT_GT(Many.Scalar, Few.Scalar);
}

TEST_P(Strictness, TheClockAdvances) {
  EXPECT_EQ(Code.run("delay", {1, 1}, {50000}, 1), Words({1}));
}

TEST_P(Strictness, EveryBlockKnowsItsPlace) {
  EXPECT_EQ(Code.run("block_ids", {{2, 3, 2}, 1}, {}, 12),
            Words({0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121}));
}

WAVEFOLD_TEST_BUILDS(Strictness,
                     builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1100 gfx1201"), {Stock}));

} // namespace
} // namespace wavefold::test
