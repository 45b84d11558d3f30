// Index arithmetic that is uniform under one block shape keeps its per-lane values under another.
#include "tests/support/Program.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace wavefold::test {
namespace {

using u32 = uint32_t;

/// x, y and z are the thread, b the block, and X and Y its size.
struct Index {
  const char *Text;
  u32 (*Value)(u32 x, u32 y, u32 z, u32 b, u32 X, u32 Y);
};
#define ANY [[maybe_unused]]
#define INDEX(Expression)                                                                          \
  Index {                                                                                          \
    #Expression, [](ANY u32 x, ANY u32 y, ANY u32 z, ANY u32 b, ANY u32 X, ANY u32 Y) -> u32 {     \
      return Expression;                                                                           \
    }                                                                                              \
  }

// clang-format off
const Index Indices[] = {
    INDEX(x / 32), INDEX(x / 64), INDEX((x + 1) / 64), INDEX(x & ~63), INDEX(y), INDEX(z),
    INDEX((b * X + x) / 64), INDEX((x + X * (y + Y * z)) / 64), INDEX((y * 16 + x) / 32),
    INDEX(x < 128 ? 3 : 90), INDEX(x <= 64 ? 3 : 90), INDEX(x / 96), INDEX(y / 2 + z * 7),
};
// clang-format on
constexpr unsigned IndexCount = std::size(Indices), TableSize = 1024;

class UniformWaves : public BuildTest {
protected:
  /// Each index loads from a table, which is what makes the rule fire.
  static std::string body(llvm::StringRef Slot) {
    std::string Text;
    for (auto [Number, I] : llvm::enumerate(Indices))
      Text +=
          formatv("out[({0}) * {1} + {2}] = in[({3}) + {2}];\n", Slot, IndexCount, Number, I.Text);
    return Text;
  }

  static std::string hipKernel(llvm::StringRef Name, llvm::StringRef Attributes) {
    return formatv(R"(KERNEL({0}, {1}) {{
      u32 x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, b = blockIdx.x;
      u32 X = blockDim.x, Y = blockDim.y;
      // The first lane of a wave is not always active.
      if ((x + y) % 5 == 0) return;
      {2}
    }
    )",
                   Name, Attributes, body("((b * blockDim.z + z) * Y + y) * X + x"));
  }

  static void check(const Program &Code, llvm::StringRef Name, Dim3 Block) {
    Words In = randomWords(TableSize, 1), Expected(2 * Block.volume() * IndexCount, Unwritten);
    for (unsigned Thread = 0; Thread < 2 * Block.volume(); ++Thread) {
      Dim3 T = Block.position(Thread % Block.volume());
      for (auto [Number, I] : llvm::enumerate(Indices))
        if ((T.X + T.Y) % 5)
          Expected[Thread * IndexCount + Number] =
              In[I.Value(T.X, T.Y, T.Z, Thread / Block.volume(), Block.X, Block.Y) + Number];
    }
    EXPECT_TRUE(sameWords(Code.run(Name, {2, Block}, In, Expected.size()), Expected))
        << Name.str() << " in blocks of " << Block.str();
  }

  static void expectTrap(const Program &Code, llvm::StringRef Name, Dim3 Block) {
    Words In = randomWords(TableSize, 1), Out(Block.volume() * IndexCount);
    std::string Message = Code.launch(Name, {1, Block}, {Out, In}).message();
    EXPECT_NE(Message.find("trapped"), std::string::npos) << Name.str() << " " << Block.str();
  }

  static constexpr const char *Prologue = "#include \"tests/support/MiniHip.h\"\n";
};

TEST_P(UniformWaves, DeclaredShapes) {
  const Dim3 Blocks[] = {{256},    {200},   {65, 2},   {32, 4}, {64, 2, 2},
                         {16, 16}, {48, 4}, {4, 4, 8}, {96, 2}};
  std::string Text = Prologue;
  for (auto [Number, B] : llvm::enumerate(Blocks))
    Text += hipKernel(formatv("k{0}", Number).str(),
                      formatv("WAVEFOLD_BLOCK({0}, {1}, {2})", B.X, B.Y, B.Z).str());
  Program Code = program(Source::hip(Text));
  for (auto [Number, B] : llvm::enumerate(Blocks))
    check(Code, formatv("k{0}", Number).str(), B);
}

TEST_P(UniformWaves, SizesChosenAtRunTime) {
  Program Code =
      program(Source::hip(Prologue + hipKernel("flat", "WAVEFOLD_BLOCK_1D") +
                          hipKernel("rows", "WAVEFOLD_BLOCK_WHOLE_WAVES") +
                          hipKernel("both", "WAVEFOLD_BLOCK_1D WAVEFOLD_BLOCK_WHOLE_WAVES")));
  check(Code, "flat", 100);
  check(Code, "flat", 256);
  check(Code, "rows", {waveSize(), 3, 2});
  check(Code, "both", 3 * waveSize());
  expectTrap(Code, "flat", {64, 2});
  expectTrap(Code, "flat", {64, 1, 2});
  expectTrap(Code, "rows", {waveSize() + waveSize() / 2, 2});
  expectTrap(Code, "both", 100);
}

// Lanes leave in different turns, so the counter's wave id is uniform only inside the loop.
TEST_P(UniformWaves, LoopCounters) {
  const unsigned Strides[] = {128, 96, 1};
  std::string Text = Prologue;
  for (unsigned Stride : Strides)
    Text += formatv(R"(KERNEL(k{0}, WAVEFOLD_BLOCK(128)) {{
      u32 i = threadIdx.x, total = 0;
      for (u32 end = in[i] % 900; i < end; i += {0}) total = total * 3 + in[i / 64];
      out[threadIdx.x] = total ^ in[i / 64];
    }
    )",
                    Stride);
  Program Code = program(Source::hip(Text));
  Words In = randomWords(TableSize, 2);
  for (unsigned Stride : Strides) {
    Words Expected;
    for (u32 Thread = 0; Thread < 128; ++Thread) {
      u32 Counter = Thread, Total = 0;
      for (; Counter < In[Thread] % 900; Counter += Stride)
        Total = Total * 3 + In[Counter / 64];
      Expected.push_back(Total ^ In[Counter / 64]);
    }
    EXPECT_TRUE(sameWords(Code.run(formatv("k{0}", Stride).str(), {1, 128}, In, 128), Expected))
        << Stride;
  }
}

// No lane of the later waves takes the branch, and their addresses lie outside the buffer.
TEST_P(UniformWaves, ALoadThatNoLaneAsksForDoesNotRun) {
  Program Code = program(Source::hip(std::string(Prologue) + R"(
    KERNEL(k, WAVEFOLD_BLOCK(128)) {
      u32 t = threadIdx.x, count = in[1], word;
      if (t < count) word = in[100001 * (t / warpSize)];
      __syncthreads();
      if (t < count) out[t] = word + t;
    })"));
  EXPECT_EQ(Code.run("k", {1, 128}, {50, 3}, 4), Words({50, 51, 52, Unwritten}));
}

TEST_P(UniformWaves, NorDoesOneBeforeALoop) {
  Program Code = program(Source::hip(std::string(Prologue) + R"(
    KERNEL(k, WAVEFOLD_BLOCK(128)) {
      u32 t = threadIdx.x;
      if (t >= in[1]) return;
      u32 word = in[100001 * (t / warpSize)];
      _Pragma("nounroll") for (u32 i = 0; i < 2; ++i) out[3 * i + t] = word ^ i;
    })"));
  EXPECT_EQ(Code.run("k", {1, 128}, {50, 3}, 7), Words({50, 50, 50, 51, 51, 51, Unwritten}));
}

TEST_P(UniformWaves, PartialOpenCLGroups) {
  Program Code = program(Source::openCL(formatv(R"(
    __attribute__((reqd_work_group_size(128, 2, 1)))
    kernel void k(global uint *restrict out, global const uint *restrict in) {{
      uint x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
      uint z = 0, b = 0, X = 128, Y = 2;
      {0}
    })",
                                                body("y * 128 + x"))));
  Words In = randomWords(TableSize, 1), Expected(256 * IndexCount, Unwritten);
  for (unsigned Y = 0; Y < 2; ++Y)
    for (unsigned X = 0; X < 100; ++X)
      for (auto [Number, I] : llvm::enumerate(Indices))
        Expected[(Y * 128 + X) * IndexCount + Number] = In[I.Value(X, Y, 0, 0, 128, 2) + Number];
  EXPECT_TRUE(sameWords(Code.run("k", Launch::ofThreads({100, 2}, {128, 2}), In, Expected.size()),
                        Expected));
}

WAVEFOLD_TEST_BUILDS(UniformWaves, builds(allAndNewGpus(), {Plugin}));

} // namespace
} // namespace wavefold::test
