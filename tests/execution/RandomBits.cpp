// Random byte gathers and bit expressions against the host's arithmetic. With --gtest_repeat,
// each round draws new ones.
#include "tests/support/Program.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Lanes = 32, PerKernel = 50;
const Words In = randomWords(3 * Lanes, 11);

/// HIP of type u32 over a, b, c and the uniform u, and its value in each lane.
struct Expression {
  std::string Text;
  Words Values;
};

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  /// Each byte is zero or a byte of a or b. With \p Signed it may also be a byte of sign bits.
  Expression gather(bool Signed) {
    std::array<unsigned, 4> Places = {0, 1, 2, 3};
    std::shuffle(Places.begin(), Places.end(), Random);
    // The first byte always moves, so no gather is free.
    Expression Result = byte(Places[0], (Places[0] + 1 + below(3)) % 4, Signed);
    for (unsigned To : drop_begin(Places))
      if (below(8))
        Result = combine('|', Result, byte(To, below(4), Signed));
    return Result;
  }

  Expression any(unsigned Depth) {
    if (!Depth)
      return below(4) ? input(below(4)) : combine('-', input(below(3)), input(below(4)));
    Expression E = any(Depth - 1);
    unsigned Amount = below(4) ? 8 + 8 * below(3) : 1 + below(31);
    switch (below(16)) {
    case 0:
    case 1:
      return shiftLeft(E, Amount);
    case 2:
      return shiftRight(E, Amount, false);
    case 3:
    case 4:
      return shiftRight(E, Amount, true);
    case 5:
      return masked(E, byteMask());
    case 6:
      return narrowed(E);
    case 7:
      return reordered(E, Amount);
    case 8:
      return wide(E, any(Depth - 1));
    case 9:
    case 10:
      return combine("|||+^-*<"[below(8)], E, any(Depth - 1));
    case 11:
      return combine('|', shiftLeft(any(Depth - 1), Amount), E);
    default:
      uint32_t Mask = byteMask();
      E = masked(E, Mask);
      return combine("||+^"[below(4)], E, masked(any(Depth - 1), ~Mask));
    }
  }

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }

  uint32_t byteMask() {
    constexpr uint32_t Bytes[] = {0, 0, 0, 0, 255, 255, 255, 255, 15};
    uint32_t Mask = 0;
    for (unsigned Index = 0; Index < 4; ++Index)
      Mask = Mask << 8 | Bytes[below(std::size(Bytes))];
    return Mask;
  }

  static Expression input(unsigned Which) {
    Expression Result{std::string(1, "abcu"[Which]), {}};
    for (unsigned Lane = 0; Lane < Lanes; ++Lane)
      Result.Values.push_back(Which == 3 ? In[5] : In[3 * Lane + Which]);
    return Result;
  }

  static Expression map(const Twine &Text, const Expression &E,
                        function_ref<uint32_t(uint32_t)> Function) {
    Expression Result{Text.str(), {}};
    transform(E.Values, std::back_inserter(Result.Values), Function);
    return Result;
  }

  static Expression shiftLeft(const Expression &E, unsigned N) {
    return map("(" + E.Text + " << " + Twine(N) + ")", E, [=](uint32_t X) { return X << N; });
  }

  static Expression shiftRight(const Expression &E, unsigned N, bool Signed) {
    return map(Twine(Signed ? "u32(int(" : "((") + E.Text + ") >> " + Twine(N) + ")", E,
               [=](uint32_t X) { return Signed ? uint32_t(int(X) >> N) : X >> N; });
  }

  static Expression masked(const Expression &E, uint32_t Mask) {
    return map("(" + E.Text + " & " + Twine(Mask) + "u)", E, [=](uint32_t X) { return X & Mask; });
  }

  Expression narrowed(const Expression &E) {
    switch (below(3)) {
    case 0:
      return map("u32(short(" + E.Text + "))", E, [](uint32_t X) { return int16_t(X); });
    case 1:
      return map("u32((signed char)" + E.Text + ")", E, [](uint32_t X) { return int8_t(X); });
    default:
      return map("u32((unsigned short)(short(" + E.Text + ") >> 8))", E,
                 [](uint32_t X) { return uint16_t(int16_t(X) >> 8); });
    }
  }

  Expression reordered(const Expression &E, unsigned N) {
    switch (below(3)) {
    case 0:
      return map("__builtin_bswap32(" + E.Text + ")", E, byteswap<uint32_t>);
    case 1:
      return map("__builtin_bitreverse32(" + E.Text + ")", E, reverseBits<uint32_t>);
    default:
      return map("__builtin_rotateleft32(" + E.Text + ", " + Twine(N) + ")", E,
                 [=](uint32_t X) { return rotl(X, N); });
    }
  }

  /// A word from the 64-bit value of two.
  Expression wide(Expression Low, const Expression &High) {
    unsigned Amount = 8 * below(8);
    bool Swap = !below(3);
    for (auto [X, Y] : zip(Low.Values, High.Values)) {
      uint64_t Both = Make_64(Y, X);
      X = int64_t(Swap ? byteswap(Both) : Both) >> Amount;
    }
    return {formatv("u32((long long){0}(u64({1}) << 32 | {2}) >> {3})",
                    Swap ? "__builtin_bswap64" : "", High.Text, Low.Text, Amount),
            Low.Values};
  }

  static uint32_t apply(char Op, uint32_t X, uint32_t Y) {
    switch (Op) {
    case '|':
      return X | Y;
    case '^':
      return X ^ Y;
    case '+':
      return X + Y;
    case '-':
      return X - Y;
    case '*':
      return X * Y;
    default:
      return std::min(X, Y);
    }
  }

  static Expression combine(char Op, Expression Left, const Expression &Right) {
    for (auto [X, Y] : zip(Left.Values, Right.Values))
      X = apply(Op, X, Y);
    if (Op == '<')
      return {formatv("__builtin_elementwise_min({0}, {1})", Left.Text, Right.Text), Left.Values};
    return {formatv("({0} {1} {2})", Left.Text, Op, Right.Text), Left.Values};
  }

  /// Byte \p From of a or b, at byte \p To, in one of the ways that people write it.
  Expression byte(unsigned To, unsigned From, bool Signed) {
    Expression Word = input(below(2));
    if (Signed && below(2))
      Word = shiftRight(Word, 8 + 8 * below(3), true);
    switch (below(3)) {
    case 0:
      return shiftLeft(masked(shiftRight(Word, 8 * From, Signed), 255), 8 * To);
    case 1:
      return shiftLeft(shiftRight(masked(Word, 255u << 8 * From), 8 * From, false), 8 * To);
    default:
      return masked(From > To ? shiftRight(Word, 8 * (From - To), Signed)
                              : shiftLeft(Word, 8 * (To - From)),
                    255u << 8 * To);
    }
  }

  std::mt19937 Random;
};

/// Volatile accesses keep LLVM from sharing parts between expressions.
std::string kernelFor(const Twine &Name, ArrayRef<Expression> Expressions) {
  std::string Text = ("KERNEL(" + Name +
                      ") {\n"
                      "  const volatile u32 *from = in + 3 * threadIdx.x;\n"
                      "  volatile u32 *to = out + " +
                      Twine(PerKernel) +
                      " * threadIdx.x;\n"
                      "  u32 a, b, c, u = in[5];\n")
                         .str();
  for (const Expression &E : Expressions)
    Text += "  a = from[0], b = from[1], c = from[2], *to++ = " + E.Text + ";\n";
  return Text + "}\n";
}

class RandomBits : public BuildTest {
protected:
  /// Checks every value, and gives the count of vector instructions beyond one for each.
  int check(unsigned Count, function_ref<Expression(Generator &)> Draw,
            const std::vector<std::string> &Flags = {}) {
    static unsigned Seed = 0;
    Generator Random(++Seed);
    std::vector<Expression> All;
    while (All.size() < Count)
      All.push_back(Draw(Random));
    std::string Text = "#include \"tests/support/MiniHip.h\"\n" +
                       kernelFor("one_each", std::vector<Expression>(PerKernel, {"a ^ b", {}}));
    for (unsigned First = 0; First < Count; First += PerKernel)
      Text += kernelFor("from" + Twine(First), ArrayRef(All).slice(First, PerKernel));
    Build How = GetParam();
    How.Flags = Flags;
    How.Flags.emplace_back("-w");
    Program Code(Source::hip(Text), How);

    Words Out(Lanes * PerKernel);
    auto VectorCount = [&](const std::string &Kernel) {
      executor::Counts Executed;
      EXPECT_TRUE(Code.launch(Kernel, Launch(1, Lanes), {Out, In}, &Executed));
      return int(Executed.Vector);
    };
    int Excess = 0, OneEach = VectorCount("one_each");
    for (unsigned First = 0; First < Count && !HasFailure(); First += PerKernel) {
      Excess += std::max(0, VectorCount("from" + std::to_string(First)) - OneEach);
      for (auto [Index, E] : enumerate(ArrayRef(All).slice(First, PerKernel))) {
        Words Actual;
        for (unsigned Lane = 0; Lane < Lanes; ++Lane)
          Actual.push_back(Out[Lane * PerKernel + Index]);
        EXPECT_TRUE(sameWords(Actual, E.Values)) << E.Text;
      }
    }
    return Excess;
  }

  const std::vector<std::string> CorrectionsAlone = {
      "-fplugin-arg-wavefold-disable=permute,bit-reverse,sdwa"};
};

TEST_P(RandomBits, UnsignedGathersTakeOneInstruction) {
  EXPECT_EQ(check(250, [](Generator &G) { return G.gather(false); }), 0);
}

TEST_P(RandomBits, SignedGathers) {
  check(150, [](Generator &G) { return G.gather(true); });
  check(150, [](Generator &G) { return G.gather(true); }, CorrectionsAlone);
}

TEST_P(RandomBits, Expressions) {
  check(200, [](Generator &G) { return G.any(3); });
  check(150, [](Generator &G) { return G.any(3); }, CorrectionsAlone);
}

TEST_P(RandomBits, ShieldsSeldomCostWhereStockIsRight) {
  constexpr unsigned Count = 200;
  static unsigned Seed = 0;
  Generator Random(++Seed);
  std::vector<Expression> All;
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  for (unsigned Index = 0; Index < Count; ++Index) {
    All.push_back(Random.any(3));
    Text += kernelFor("k" + Twine(Index), All.back());
  }
  Program Ours = program(Source::hip(Text)), Theirs(Source::hip(Text), {gpu(), Stock});

  unsigned Longer = 0, Wrong = 0;
  for (auto [Index, E] : enumerate(All)) {
    auto Run = [&, Kernel = "k" + std::to_string(Index)](const Program &Code) {
      Words Out(Lanes * PerKernel), Values;
      executor::Counts Executed;
      EXPECT_TRUE(Code.launch(Kernel, Launch(1, Lanes), {Out, In}, &Executed));
      for (unsigned Lane = 0; Lane < Lanes; ++Lane)
        Values.push_back(Out[Lane * PerKernel]);
      return std::pair(Values, Executed.Vector);
    };
    auto [OurValues, OurCount] = Run(Ours);
    auto [TheirValues, TheirCount] = Run(Theirs);
    EXPECT_TRUE(sameWords(OurValues, E.Values)) << E.Text;
    Wrong += TheirValues != E.Values;
    Longer += TheirValues == E.Values && OurCount > TheirCount;
  }
  outs() << formatv("{0}: of {1} expressions, stock gets {2} wrong, and {3} others are longer\n",
                    gpu().name(), Count, Wrong, Longer);
  EXPECT_LE(Longer, Count / 50);
}

WAVEFOLD_TEST_BUILDS(RandomBits,
                     builds(gpusNamed("gfx900 gfx1030 gfx1100 gfx1201_w64 gfx1250"), {Plugin}));

} // namespace
} // namespace wavefold::test
