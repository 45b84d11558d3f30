// Random conversions between number formats give stock's bits, for every code and for edge values.
// Each --gtest_repeat draws new kernels.
#include "tests/support/Dice.h"
#include "tests/support/Program.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavefold::test {
namespace {

constexpr unsigned Threads = 256, Rows = 10;

/// Sets $c to code k, and $v to its value.
void chooseDecoding(Dice &D) {
  unsigned Width = D.pick({2, 3, 4, 4, 4, 5, 6, 7, 8, 8, 8});
  D.Names['m'] = D.oneIn(4) ? D.text({"1", "2"}) : "0";
  D.Names['z'] = utostr(D.pick({0u, 1u << (Width - 1), 1u << (Width - 1), D.below(200), 1500u}));
  D.Names['v'] =
      D.text({"T(int($c) - $z)", "T(int($c) - $z)", "T($c) - T($z)",
              "T(int($c << (32 - $w)) >> (32 - $w))", "T(float($c) - $z)",
              D.text({"T(int($c) - int(w[2] >> 28))", "T(int($c) - int(w[2] >> 24) - 1)",
                      "T(int($c) + (int(w[2]) >> 21))", "T(int($c) + (int(w[2]) >> 19))"}),
              D.text({"T($z - int($c))", "T($c) * T(0.25f) - T(1)", "T($c * 0.1f)"})});
  if (Width == 8 && D.oneIn(2))
    D.Names['v'] = D.text({"T(e4m3ByBranches<$m>($c))", "T(e4m3Fnuz<$m>($c))", "T(e5m2<$m>($c))",
                           "T(byLdexp<4, 3, 7>($c))", "T(float(as<f16>(u16($c << 8))))"});
  if (Width == 4 && D.oneIn(2))
    D.Names['v'] =
        D.text({"T(e2m1ByTable<$m>($c))", "T(normalFloat<$m>($c))", "T(byLdexp<2, 1, 1>($c))"});
  if (Width == 6 && D.oneIn(2))
    D.Names['v'] = D.text({"T(byLdexp<3, 2, 3>($c))", "T(byLdexp<2, 3, 1>($c))"});
  D.Names['w'] = utostr(Width);
  D.Names['c'] =
      "(" +
      D.text({"w[k * $w / 32] >> k * $w % 32", "w[k / (32 / $w)] >> k % (32 / $w) * $w",
              "w[k / 2 / (16 / $w)] >> (k / 2 % (16 / $w) * $w + k % 2 * 16)",
              "w[k % 2] >> k / 2 * 8", "u32(as<Vector<unsigned char, 8>>(both)[k])",
              "u32(both >> k * $w)",
              D.text({"w[k % 2] >> (k + 3)", "(w[0] >> k * 4 & 3 | w[1] >> k * 2 << 2)"})}) +
      " & ((1 << $w) - 1))";
}

std::string randomDecoding(Dice &D) {
  chooseDecoding(D);
  D.Names['T'] = D.text({"f16", "f16", "bf16", "float"});
  D.Names['n'] = D.text({"8", "8", "8", "4", "4", "2", "6"});
  return D.expand(
      "using T = $T;\nu32 w[] = {WORD(0), WORD(1), WORD(2)};\nu64 both = u64(w[1]) << 32 | w[0];\n"
      "T scale = T(float(as<f16>(u16(w[2] & 0xbbff)))), x[8];\nfloat sum = scale;\n"
      "_Pragma(\"unroll\") for (int k = 0; k < $n; ++k) x[k] = $v" +
      D.text({"", "", " * scale"}) + ";\n_Pragma(\"unroll\") for (int k = 0; k < $n; k += 2) " +
      D.text({"OUT(k) = packed(x[k], x[k + 1]);", "OUT(k) = packed(x[k], x[k + 1]);",
              "OUT(k) = bitsOf(x[k]), OUT(k + 1) = bitsOf(x[k + 1]);",
              "sum += x[k] * scale + x[k + 1] * float(w[2] & 7);",
              "if (w[2] >> k & 1) OUT(k) = packed(x[k + 1], x[k]);"}) +
      "\nOUT(8) = bitsOf(sum);\n");
}

std::string randomRounding(Dice &D) {
  D.Names['m'] = D.oneIn(4) ? D.text({"1", "2", "3"}) : "0";
  D.Names['r'] = D.text({"roundByCast", "roundByCast", "roundByBranches<$m>", "roundToOneNaN<$m>",
                         "roundAndQuiet<$m>"});
  D.Names['n'] = D.text({"8", "8", "4", "2", "6"});
  D.Names['a'] = "halfOf(w[k / 2], k % 2)";
  D.Names['b'] = "halfOf(w[4 + k / 2], k % 2)";
  D.Names['v'] = D.text(
      {"$r(as<float>(w[k]))", "$r(as<float>(w[k]))", "$r(as<float>(w[k]) * 0.3f + 1)",
       "$r(float($a) * float($b) + float($a))", "$r(float($a) / (3 + float($b)))", "$r(-float($a))",
       "$r(float(int(w[k])) * 1e30f)", "$r(__builtin_fmaxf(float($a), 0))",
       "$r(float($r(as<float>(w[k]))) + as<float>(w[7 - k]))", "$r(float(as<f16>(u16(w[k]))))",
       "$a + $b", "$a * $b", "bf16($a * $b) + $a", "bf16($a - $b) * $b", "$a * bf16(-1)",
       "k ? $r(x[k ? k - 1 : 0] + as<float>(w[k])) : $a"});
  return D.expand(
      D.text({"", "", "_Pragma(\"clang fp contract(off)\")"}) +
      "\nu32 w[8];\nbf16 x[8];\n_Pragma(\"unroll\") for (int k = 0; k < 8; ++k) w[k] = WORD(k);\n"
      "_Pragma(\"unroll\") for (int k = 0; k < $n; ++k) { x[k] = $v; " +
      D.text({"if (k % 2) OUT(k) = packed(x[k & 6], x[k]);", "OUT(k) = bitsOf(x[k]);",
              "if (k % 2) OUT(k) = packed(x[k & 6], x[k]);",
              "if (w[k] & 1) OUT(k) = bitsOf(x[k]);"}) +
      " }\n");
}

/// Each byte of the first two words takes all its values.
Words everyCode(unsigned Seed) {
  Words In = randomWords(Rows * Threads, Seed);
  for (unsigned Index = 0; Index < 2 * Threads; ++Index) {
    In[Index] = 0;
    for (unsigned Byte = 0; Byte < 4; ++Byte)
      In[Index] |= (Index * (2 * Byte + 1 + Index / Threads * 8) + Seed * Byte) % 256 << 8 * Byte;
  }
  return In;
}

Words edgeValues(unsigned Seed) {
  Dice D(Seed);
  Words In = randomWords(Rows * Threads, Seed);
  auto Half = [&] {
    return D.pick({0u, 1u, 0x7fu, 0x80u, 0x7f7fu, 0x7f80u, 0x7f81u, 0x7fc0u, 0x7fffu}) | D.below(2)
                                                                                             << 15;
  };
  for (uint32_t &Word : In)
    if (!D.oneIn(3))
      Word = (D.oneIn(2) ? Word >> 16 : Half()) << 16 | Half();
  return In;
}

/// No part is a NaN, in any format.
Words numbers(unsigned Seed) {
  Words In = randomWords(Rows * Threads, Seed);
  for (uint32_t &Word : In)
    Word = (Word & 0xbbbbbbbb) | 0x01010101;
  return In;
}

using RandomFormats = BuildTest;

TEST_P(RandomFormats, KeepTheirBits) {
  constexpr unsigned Count = 100;
  static unsigned NextSeed = 0;
  std::map<std::string, std::string> Bodies;
  std::string Text = "#include \"tests/execution/formats/Spellings.h\"\n";
  for (unsigned Index = 0; Index < Count; ++Index, ++NextSeed) {
    Dice D(NextSeed);
    std::string Name = "k" + utostr(NextSeed);
    Bodies[Name] = Index % 5 < 3 ? randomDecoding(D) : randomRounding(D);
    Text += formatv("KERNEL({0}) {{\n{1}}\n", Name, Bodies[Name]);
  }
  Program Ours = program(Source::hip(Text)), Theirs = stockProgram(Source::hip(Text));
  ASSERT_EQ(Theirs.kernelNames().size(), Count);
  ASSERT_EQ(Ours.kernelNames().size(), Count);

  uint64_t Before = 0, After = 0, Dearer = 0;
  for (const auto &[Name, Body] : Bodies) {
    SCOPED_TRACE(testing::Message() << Name << "\n" << Body);
    executor::Counts Old, New;
    for (const Words &In : {everyCode(NextSeed), edgeValues(NextSeed), numbers(NextSeed)}) {
      Words Expected(size_t(Rows) * Threads), Out = Expected;
      testing::AssertionResult Ran = Theirs.launch(Name, {1, Threads}, {Expected, In}, &Old);
      // The executor lacks gfx1250's arithmetic on bfloat16.
      if (gpu().Arch == "gfx1250" && StringRef(Ran.message()).contains("unknown instruction")) {
        Old = New = {};
        break;
      }
      ASSERT_TRUE(Ran);
      ASSERT_TRUE(Ours.launch(Name, {1, Threads}, {Out, In}, &New));
      EXPECT_TRUE(sameWords(Out, Expected));
    }
    Before += Old.Vector;
    After += New.Vector;
    Dearer += assembly::isDearer(Old.Estimate.Latency, New.Estimate.Latency) ||
              assembly::isDearer(Old.Estimate.issue(), New.Estimate.issue());
  }
  outs() << formatv("{0}: {1} kernels ran {2} vector instructions and now {3}; {4} got dearer\n",
                    gpu().name(), Count, Before, After, Dearer);
  EXPECT_LE(Dearer, 4u);
  EXPECT_LT(After, Before * 0.95);
}

WAVEFOLD_TEST_BUILDS(
    RandomFormats,
    builds(gpusNamed("gfx900 gfx942 gfx950 gfx1030 gfx1100 gfx1100_w64 gfx1201 gfx1250"),
           {Plugin}));

} // namespace
} // namespace wavefold::test
