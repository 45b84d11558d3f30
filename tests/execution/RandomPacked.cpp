// Random arithmetic on the bytes of words, in many spellings, against the host's values and stock
// Clang's counts. With --gtest_repeat, each round draws new expressions.
#include "tests/execution/packed/EdgeWords.h"
#include "tests/support/Program.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavefold::test {
namespace {

#define INLINE inline
#define TABLE constexpr
#include "tests/execution/packed/Bytes.h"

struct Operation {
  const char *Name, *Text;
  u8 (*OnHost)(u8, u8, u8);
};

const Operation Operations[] = {
#define OPERATION(Name, Type, OfBytes, OfVectors)                                                  \
  {#Name, #OfBytes, [](u8 First, u8 Second, u8 Third) -> u8 {                                      \
     [[maybe_unused]] int x = +Type(First), y = +Type(Second), z = +Type(Third);                   \
     return OfBytes;                                                                               \
   }},
#include "tests/execution/packed/Operations.def"
};

constexpr unsigned Threads = 128;

/// a, b and c for each thread.
const Words In = edgeWords(size_t(3) * Threads, 3);

/// HIP for a word, or for its byte i, and its value in each thread.
struct Expression {
  std::string Text;
  bool IsByte;
  Words Values;
};

/// Writes the body of one kernel. With \p Uniform, all threads have the inputs of the first.
class Generator {
public:
  Generator(std::mt19937 &Random, bool Uniform) : Random(Random), Uniform(Uniform) {}

  Expression kernelBody() {
    Expression Result = asWord(operation(below(3)));
    Result.Text = formatv("const u32 *mine = in + {0};\nu32 a = mine[0], b = mine[1], c = mine[2], "
                          "u = in[5];\n{1}out[threadIdx.x] = {2};\n",
                          Uniform ? "0" : "3 * threadIdx.x", Statements, Result.Text);
    // Sometimes a part of the expression is needed for something else too.
    if (Named.size() > 1 && !below(5))
      Result.Text +=
          "out[" + std::to_string(Threads) + " + threadIdx.x] = " + Named[0].Text + ";\n";
    return Result;
  }

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }

  static Expression map(Expression E, const Twine &Text, function_ref<uint32_t(uint32_t)> Apply) {
    transform(E.Values, E.Values.begin(), Apply);
    return {Text.str(), E.IsByte, E.Values};
  }

  Expression input() {
    unsigned Which = below(12) ? below(3) : 3;
    Expression Result = {std::string(1, "abcu"[Which]), false, {}};
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      Result.Values.push_back(In[Which == 3 ? 5 : Uniform ? Which : 3 * Thread + Which]);
    return Result;
  }

  /// Fields of \p Width bits, one to a byte.
  static Expression spread(const Expression &From, unsigned Width) {
    unsigned Mask = (1 << Width) - 1;
    Expression Result =
        map(From, formatv("({0} >> {1} * i & {2})", From.Text, Width, Mask), [=](uint32_t X) {
          uint32_t Bytes = 0;
          for (unsigned Byte = 0; Byte < 4; ++Byte)
            Bytes |= (X >> Width * Byte & Mask) << 8 * Byte;
          return Bytes;
        });
    Result.IsByte = true;
    return Result;
  }

  Expression leaf(bool MayBeConstant) {
    Expression E = input();
    if (MayBeConstant && !below(4)) {
      uint32_t Number = below(3) ? u8(edgeWord(Random)) * 0x01010101u : edgeWord(Random);
      return map(E, Twine(Number) + "u", [=](uint32_t) { return Number; });
    }
    constexpr u8 Masks[] = {0x01, 0x03, 0x0f, 0x0f, 0x3f, 0x7f, 0x7f, 0x80, 0x83, 0xf0};
    uint32_t Mask = Masks[below(std::size(Masks))] * 0x01010101u, Shift = below(3) ? 0 : below(8);
    switch (below(16)) {
    case 0:
      return spread(E, 1 << below(3));
    case 1:
      return below(2)
                 ? map(E, "positive[" + E.Text + " & 3]",
                       [](uint32_t X) { return positive[X & 3]; })
                 : map(E, "small[" + E.Text + " & 3]", [](uint32_t X) { return small[X & 3]; });
    case 2:
      return map(E, formatv("({0} | {1}u)", E.Text, Mask), [=](uint32_t X) { return X | Mask; });
    case 3:
    case 4:
    case 5:
    case 6:
    case 7:
      return map(E, formatv("({0} >> {1} & {2}u)", E.Text, Shift, Mask),
                 [=](uint32_t X) { return X >> Shift & Mask; });
    default:
      return E;
    }
  }

  const char *spelling() { return std::array{"shifts", "union", "elements"}[Spelling]; }

  Expression asWord(const Expression &E) {
    if (!E.IsByte)
      return E;
    std::string Name = "t" + std::to_string(Named.size());
    Statements += formatv("u32 {0} = 0;\nfor (int i = 0; i < 4; ++i) put_{1}({0}, i, {2});\n", Name,
                          spelling(), E.Text);
    return Named.emplace_back(Expression{Name, false, E.Values});
  }

  Expression operand(unsigned Depth, bool MayBeConstant) {
    if (!Named.empty() && !below(8))
      return Named[below(Named.size())];
    return Depth && below(3) ? operation(Depth - 1) : leaf(MayBeConstant);
  }

  Expression operation(unsigned Depth) {
    const Operation &Op = Operations[below(std::size(Operations))];
    bool OnVectors = !below(3);
    std::vector<Expression> Operands;
    for (char Name : {'x', 'y', 'z'}) {
      Expression E = {"0", !OnVectors, Words(Threads)};
      if (StringRef(Op.Text).contains(Name))
        E = operand(Depth, Name != 'x');
      if (OnVectors || (E.Text != "0" && !below(3)))
        E = asWord(E);
      if (!OnVectors && !E.IsByte)
        E.Text = formatv("get_{0}({1}, i)", spelling(), E.Text);
      Operands.push_back(E);
    }
    Expression Result = {formatv("{0}{1}({2}, {3}, {4})", Op.Name, OnVectors ? "_vector" : "",
                                 Operands[0].Text, Operands[1].Text, Operands[2].Text),
                         !OnVectors, Words(Threads)};
    for (auto [Thread, Value] : enumerate(Result.Values))
      for (unsigned Start = 0; Start < 32; Start += 8)
        Value |= Op.OnHost(Operands[0].Values[Thread] >> Start, Operands[1].Values[Thread] >> Start,
                           Operands[2].Values[Thread] >> Start)
                 << Start;
    return Result;
  }

  std::mt19937 &Random;
  bool Uniform;
  unsigned Spelling = below(3);
  std::string Statements;
  std::vector<Expression> Named;
};

class RandomPacked : public BuildTest {
protected:
  struct Totals {
    unsigned Stock = 0, Ours = 0, Longer = 0;
  };

  /// For one wave.
  static unsigned costOf(const executor::Counts &Executed) {
    return (Executed.Vector + 2 * (Executed.Lds + Executed.Memory)) * waveSize() / Threads;
  }

  /// Checks every value, and compares the costs with stock Clang's.
  static Totals check(unsigned Count, bool Uniform) {
    static unsigned Seed = 0;
    std::mt19937 Random(++Seed);
    std::vector<Expression> All;
    std::string Text = "#include \"tests/execution/packed/Spellings.h\"\n";
    for (unsigned Index = 0; Index < Count; ++Index) {
      All.push_back(Generator(Random, Uniform).kernelBody());
      Text += formatv("KERNEL(k{0}) {{\n{1}}\n", Index, All.back().Text);
    }
    Build How = GetParam();
    Program Ours(Source::hip(Text), How);
    How.With = Stock;
    Program Theirs(Source::hip(Text), How);

    Totals Sum;
    for (auto [Index, E] : enumerate(All)) {
      Words Out(size_t(2) * Threads);
      std::string Kernel = "k" + std::to_string(Index);
      executor::Counts Old, New;
      // Now and then stock LLVM 19 leaves out a wait state, and then it sets no standard.
      bool StockRuns = Theirs.launch(Kernel, Launch(1, Threads), {Out, In}, &Old);
      std::fill(Out.begin(), Out.end(), Unwritten);
      EXPECT_TRUE(Ours.launch(Kernel, Launch(1, Threads), {Out, In}, &New)) << E.Text;
      Out.resize(Threads);
      EXPECT_TRUE(sameWords(Out, E.Values)) << E.Text;
      if (!StockRuns)
        continue;
      unsigned Before = costOf(Old), After = costOf(New);
      Sum = {Sum.Stock + Before, Sum.Ours + After, Sum.Longer + (After > Before)};
    }
    outs() << formatv("{0}: {1} expressions cost {2} and now {3}; {4} got dearer\n", gpu().name(),
                      Count, Sum.Stock, Sum.Ours, Sum.Longer);
    return Sum;
  }
};

TEST_P(RandomPacked, Divergent) {
  Totals Sum = check(180, false);
  EXPECT_LE(Sum.Longer, 4u);
  EXPECT_LT(Sum.Ours, Sum.Stock * 0.9);
}

TEST_P(RandomPacked, Uniform) {
  Totals Sum = check(20, true);
  EXPECT_LE(Sum.Longer, 1u);
  EXPECT_GT(Sum.Stock, 0u);
}

WAVEFOLD_TEST_BUILDS(RandomPacked,
                     builds(gpusNamed("gfx900 gfx942 gfx1030 gfx1100_w64 gfx1201 gfx1250"),
                            {Plugin}));

} // namespace
} // namespace wavefold::test
