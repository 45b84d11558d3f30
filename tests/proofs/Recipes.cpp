// Z3 proves the IR of each row of Recipes.def for all words, and so for the carries between bytes.
#include "backend-passes/packed/Recipes.h"
#include "lowering/Compat.h"
#include "tests/proofs/Meaning.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using z3::expr;

namespace wavefold::test {
namespace {

expr clear(const expr &Byte, int Bits) { return (Byte & Bits) == 0; }

/// The text of a row's condition, read for single bytes where the rule reads it for ranges.
struct Condition {
  int Line;
  StringRef Text;
  expr (*Of)(const expr &A, const expr &B, int N);
};

const Condition Conditions[] = {
#define RECIPE(Op, Holds, Code)                                                                    \
  {__LINE__, #Holds, [](const expr &A, [[maybe_unused]] const expr &B, [[maybe_unused]] int N) {   \
     return A.ctx().bool_val(true) && (Holds);                                                     \
   }},
#define BY_CONSTANT RECIPE
#define SAME_AS RECIPE
#include "backend-passes/packed/Recipes.def"
};

class Proofs : public testing::Test {
protected:
  bool canHold(const expr &Claim) {
    z3::solver Solver =
        (z3::tactic(Z3, "simplify") & z3::tactic(Z3, "bit-blast") & z3::tactic(Z3, "sat"))
            .mk_solver();
    Solver.add(Claim);
    z3::check_result Answer = Solver.check();
    EXPECT_NE(Answer, z3::unknown);
    return Answer == z3::sat;
  }

  /// The word that the row's code gives for the words \p In.
  expr run(const Recipe &Row, const z3::expr_vector &In, unsigned N, bool Uniform) {
    Module Owner("proof", Context);
    IRBuilder<> Builder(compat::builderScope(Owner));
    SmallVector<Type *> Words(In.size(), Builder.getInt32Ty());
    Function *F = Function::Create(FunctionType::get(Builder.getVoidTy(), Words, false),
                                   Function::ExternalLinkage, "row", Owner);
    Builder.SetInsertPoint(BasicBlock::Create(Context, "", F));
    WordCode Code(AnyGPU);
    SmallVector<Word> Operands;
    for (Argument &Each : F->args())
      Operands.push_back(Code.input(&Each, Uniform));
    return bitsOf(Code.emit(Row.Write(Operands, N), Builder), In);
  }

  struct Claim {
    expr Accepted, Applies, Wrong;
  };

  Claim claimOf(unsigned Number, unsigned N, bool Uniform) {
    const Recipe &Row = allRecipes()[Number];
    z3::expr_vector In(Z3);
    for (unsigned Index = 0; Index < (Row.Op == ByteOp::Lookup ? 5 : 3); ++Index)
      In.push_back(Row.ByConstant && Index == 1
                       ? Z3.bv_val(N * 0x01010101, 32)
                       : Z3.constant(Z3.int_symbol(int(Index)), Z3.bv_sort(32)));
    expr Actual = Row.Write ? run(Row, In, N, Uniform) : In[0];
    Claim Result = {Z3.bool_val(true), Z3.bool_val(true), Z3.bool_val(false)};
    for (unsigned Lane = 0; Lane < 4; ++Lane) {
      expr A = byteOf(In[0], Lane), B = byteOf(In[1], Lane), C = byteOf(In[2], Lane);
      Result.Accepted = Result.Accepted && accepts(Row.Op, A, B, C);
      Result.Applies = Result.Applies && Conditions[Number].Of(A, B, int(N));
      if (Row.Op == ByteOp::Lookup)
        B = z3::concat(z3::concat(In[4], In[3]), z3::concat(In[2], In[1]));
      expr Byte = Row.Write ? byteOf(Actual, Lane) : resultOf(Row.SameAs, A, B, C);
      Result.Wrong = Result.Wrong || Byte != resultOf(Row.Op, A, B, C);
    }
    return Result;
  }

  /// Bytes near the ends of the signed and unsigned ranges come up often.
  ByteRange randomRange() {
    auto Near = [&] {
      return int(Random() % 2 ? Random() % 256 : Random() % 3 * 128 + Random() % 5 - 2);
    };
    int First = Near(), Length = Random() % 3 ? Random() % 3 * Random() % 4 : Near() & 255;
    if (Random() % 4 == 0)
      return ByteRange() & ByteRange::withBits(0, First);
    return ByteRange::of({First, First + Length});
  }

  static expr contains(const ByteRange &Range, const expr &Byte) {
    return u(Byte) >= int(Range.Unsigned.Min) && u(Byte) <= int(Range.Unsigned.Max) &&
           s(Byte) >= int(Range.Signed.Min) && s(Byte) <= int(Range.Signed.Max) &&
           clear(Byte, uint8_t(~Range.MayBeSet));
  }

  z3::context Z3;
  LLVMContext Context;
  /// It only sets the costs.
  Target AnyGPU;
  unsigned Seed = 1;
  std::mt19937 Random{Seed};
  expr X = Z3.bv_const("x", 8), Y = Z3.bv_const("y", 8), Z = Z3.bv_const("z", 8);
};

TEST_F(Proofs, EachRowIsRightWhereItAppliesAndOnlyThere) {
  ASSERT_EQ(allRecipes().size(), std::size(Conditions));
  for (auto [Number, Row] : enumerate(allRecipes())) {
    SCOPED_TRACE("Recipes.def:" + std::to_string(Conditions[Number].Line));
    bool HasCondition =
        Conditions[Number].Text.contains("(A") || Conditions[Number].Text.contains("(B");
    bool Applies = false, NeedsCondition = false;
    unsigned Constants = !Row.ByConstant ? 1 : Row.Op == ByteOp::Mul ? 256 : 8;
    for (unsigned N = 0; N < Constants; ++N) {
      // Code may rely on its condition on N, so it is written for no other.
      if (!canHold(Conditions[Number].Of(X, Y, int(N))))
        continue;
      Claim Divergent = claimOf(Number, N, false), Uniform = claimOf(Number, N, true);
      expr Wrong =
          z3::eq(Divergent.Wrong, Uniform.Wrong) ? Uniform.Wrong : Divergent.Wrong || Uniform.Wrong;
      EXPECT_FALSE(canHold(Divergent.Accepted && Divergent.Applies && Wrong)) << "N is " << N;
      Applies = Applies || canHold(Divergent.Accepted && Divergent.Applies);
      NeedsCondition = NeedsCondition || (HasCondition && canHold(Divergent.Accepted && Wrong));
    }
    EXPECT_TRUE(Applies);
    EXPECT_EQ(NeedsCondition, HasCondition);
  }
}

TEST_F(Proofs, ConditionOnRangesHoldsForTheirBytes) {
  for (auto [Number, Row] : enumerate(allRecipes())) {
    unsigned Held = 0;
    for (unsigned Try = 0; Try < 100000 && Held < 10; ++Try) {
      ByteRange A = randomRange(), B = randomRange();
      unsigned N = Random() % 9;
      if (!Row.Holds(A, B, N))
        continue;
      ++Held;
      EXPECT_FALSE(
          canHold(contains(A, X) && contains(B, Y) && !Conditions[Number].Of(X, Y, int(N))))
          << "Recipes.def:" << Conditions[Number].Line;
    }
    EXPECT_EQ(Held, 10u) << "Recipes.def:" << Conditions[Number].Line;
  }
}

TEST_F(Proofs, ResultsLieInTheirRanges) {
  for (auto Op = ByteOp::And; Op != ByteOp::Lookup; Op = ByteOp(int(Op) + 1))
    for (unsigned Try = 0; Try < 60; ++Try) {
      ByteRange A = randomRange(), B = randomRange(), C = randomRange();
      if (Op == ByteOp::LShr || Op == ByteOp::AShr)
        B = ByteRange::of({Try % 8, Try % 8});
      if (Op == ByteOp::UAverage || Op == ByteOp::SAverage)
        C = ByteRange::of({Try % 2, Try % 2});
      EXPECT_FALSE(canHold(contains(A, X) && contains(B, Y) && contains(C, Z) &&
                           accepts(Op, X, Y, Z) &&
                           !contains(rangeOf(Op, A, B, C), resultOf(Op, X, Y, Z))))
          << "operation " << int(Op) << ", try " << Try;
    }
}

} // namespace
} // namespace wavefold::test
