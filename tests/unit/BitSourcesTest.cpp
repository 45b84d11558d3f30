#include "backend-passes/bits/BitSources.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace wavefold {
namespace {

/// The bits of the i8 %r, from the highest: 0, 1, or a source's name and a bit number.
std::string bitsOf(const std::string &Body) {
  LLVMContext Context;
  SMDiagnostic Error;
  std::unique_ptr<Module> M = parseAssemblyString(
      "define i8 @f(i8 %a, i8 %b, i32 %w) {\n" + Body + "\nret i8 %r\n}", Error, Context);
  if (!M)
    return Error.getMessage().str();
  Function &F = *M->getFunction("f");
  BitSources Sources(F);
  std::string Text;
  for (Bit B : Sources.of(F.back().getTerminator()->getOperand(0)))
    Text.insert(0, B.hasSource() ? (" " + Sources.sourceOf(B)->getName() + Twine(B.index())).str()
                   : B == Bit::Zero ? " 0"
                   : B == Bit::One  ? " 1"
                                    : " ?");
  return Text.substr(1);
}

const std::string Opaque = "r7 r6 r5 r4 r3 r2 r1 r0";

TEST(BitSources, FollowsShiftsAndMasks) {
  EXPECT_EQ(bitsOf("%r = ashr i8 %a, 2"), "a7 a7 a7 a6 a5 a4 a3 a2");
  EXPECT_EQ(bitsOf("%s = shl i8 %a, 4\n%r = or i8 %s, 18"), "a3 a2 a1 1 0 0 1 0");
  EXPECT_EQ(bitsOf("%r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 11)"), "a4 a3 a2 a1 a0 b7 b6 b5");
}

TEST(BitSources, FollowsArithmeticWithoutCarries) {
  EXPECT_EQ(bitsOf("%m = and i8 %a, 3\n%r = mul i8 %m, 9"), "0 0 0 a1 a0 0 a1 a0");
  EXPECT_EQ(bitsOf("%m = and i8 %a, 33\n%r = urem i8 %m, 15"), "0 0 0 0 0 0 a5 a0");
}

TEST(BitSources, StopsWhereBitsMix) {
  EXPECT_EQ(bitsOf("%r = or i8 %a, %b"), Opaque);
  EXPECT_EQ(bitsOf("%r = xor i8 %a, 1"), Opaque);
  EXPECT_EQ(bitsOf("%m = and i8 %a, 15\n%r = mul i8 %m, 9"), Opaque);
  // The digits add up to 15 when all four bits are set, and 15 % 15 is 0.
  EXPECT_EQ(bitsOf("%m = and i8 %a, 195\n%r = urem i8 %m, 15"), "0 0 0 0 r3 r2 r1 r0");
}

TEST(BitSources, FollowsPermutesAndVectors) {
  auto LowByte = [](const std::string &Selector) {
    return bitsOf("%p = call i32 @llvm.amdgcn.perm(i32 %w, i32 0, i32 " + Selector +
                  ")\n%r = trunc i32 %p to i8");
  };
  EXPECT_EQ(LowByte("5"), "w15 w14 w13 w12 w11 w10 w9 w8");
  EXPECT_EQ(LowByte("11"), "w31 w31 w31 w31 w31 w31 w31 w31");
  EXPECT_EQ(LowByte("13"), "1 1 1 1 1 1 1 1");
  EXPECT_EQ(bitsOf("%v = bitcast i32 %w to <4 x i8>\n"
                   "%m = call <4 x i8> @llvm.bitreverse.v4i8(<4 x i8> %v)\n"
                   "%r = extractelement <4 x i8> %m, i32 2"),
            "w16 w17 w18 w19 w20 w21 w22 w23");
}

TEST(BitSources, CutsLongChains) {
  std::string Chain = "%t0 = or i8 %a, 0\n";
  for (unsigned Index = 1; Index <= BitSources::MaxDepth; ++Index)
    Chain += ("%t" + Twine(Index) + " = or i8 %t" + Twine(Index - 1) + ", 0\n").str();
  EXPECT_EQ(bitsOf(Chain + "%r = and i8 %t127, 1"), "0 0 0 0 0 0 0 r0");
  EXPECT_EQ(bitsOf(Chain + "%r = and i8 %t126, 1"), "0 0 0 0 0 0 0 a0");
}

} // namespace
} // namespace wavefold
