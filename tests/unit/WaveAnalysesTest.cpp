// Checks the varying-bits and lane-table analyses by brute force: random index expressions under
// random shapes, evaluated for every thread of a launch that the shape allows.
#include "backend-passes/lanes/LaneTable.h"
#include "backend-passes/waves/VaryingBits.h"
#include "lowering/Compat.h"

#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using namespace wavefold;

namespace {

/// An IR value beside its value in each thread of the block.
struct Term {
  Value *IR;
  std::vector<uint32_t> Threads;
};

class RandomKernel {
public:
  explicit RandomKernel(unsigned Seed)
      : Random(Seed), M("test", Context), Builder(compat::builderScope(M)) {
    F = Function::Create(FunctionType::get(Builder.getVoidTy(), {Builder.getInt32Ty()}, false),
                         Function::ExternalLinkage, "f", M);
    Builder.SetInsertPoint(BasicBlock::Create(Context, "", F));
    WaveSize = pick({32, 64});
    chooseShape();
    addSources();
    for (unsigned Step = 0; Step < 24; ++Step)
      addOperation();
    Builder.CreateRetVoid();
  }

  std::string describe(const Term &T) const {
    std::string Text;
    raw_string_ostream(Text) << *T.IR << " under " << Shape.str() << ", launched " << Launch[0]
                             << "x" << Launch[1] << "x" << Launch[2] << ", wave" << WaveSize << "\n"
                             << *F;
    return Text;
  }

  std::mt19937 Random;
  LLVMContext Context;
  Module M;
  IRBuilder<> Builder;
  Function *F;
  unsigned WaveSize;
  BlockShape Shape;
  std::array<unsigned, 3> Launch;
  std::vector<Term> Terms;

private:
  unsigned pick(std::initializer_list<unsigned> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }

  void chooseShape() {
    do
      Launch = {pick({1, 4, 5, 16, 24, 32, 48, 64, 65, 96, 128, 192, 256}),
                pick({1, 1, 2, 3, 4, 6, 16}), pick({1, 1, 1, 2, 3})};
    while (Launch[0] * Launch[1] * Launch[2] > 512);
    Shape = {Launch, 1, Random() % 6 == 0};
    Shape.XMultiple = Shape.xAlignment();
    for (auto [Stated, Actual] : zip(Shape.Size, Launch)) {
      if (Random() % 8 == 0)
        Stated = BlockShape::Unknown;
      if (Shape.MayBePartial)
        Actual = 1 + Random() % Actual;
    }
    F->addFnAttr(BlockAttribute, Shape.str());
  }

  template <class InThread> Term make(Value *IR, InThread Evaluate) const {
    Term Result{IR, {}};
    for (unsigned Thread = 0; Thread < Launch[0] * Launch[1] * Launch[2]; ++Thread)
      Result.Threads.push_back(Evaluate(Thread));
    return Result;
  }

  void addSources() {
    auto Id = [&](Intrinsic::ID Which) {
      return Builder.CreateIntrinsic(Builder.getInt32Ty(), Which, {});
    };
    unsigned X = Launch[0], Y = Launch[1], Argument = Random(), Shift = Random() % 9;
    Terms.push_back(make(Id(Intrinsic::amdgcn_workitem_id_x), [&](unsigned T) { return T % X; }));
    Terms.push_back(
        make(Id(Intrinsic::amdgcn_workitem_id_y), [&](unsigned T) { return T / X % Y; }));
    Terms.push_back(
        make(Id(Intrinsic::amdgcn_workitem_id_z), [&](unsigned T) { return T / X / Y; }));
    Terms.push_back(
        make(Builder.CreateShl(F->getArg(0), Shift), [&](unsigned) { return Argument << Shift; }));
    Value *Row =
        Builder.CreateAdd(Builder.CreateMul(Terms[2].IR, Builder.getInt32(Y)), Terms[1].IR);
    Terms.push_back(
        make(Builder.CreateAdd(Builder.CreateMul(Row, Builder.getInt32(X)), Terms[0].IR),
             [](unsigned T) { return T; }));
  }

  Term constant(uint32_t Number) {
    return make(Builder.getInt32(Number), [&](unsigned) { return Number; });
  }

  void addOperation() {
    Term A = Terms[Random() % Terms.size()];
    Term Fixed = constant(pick({1, 3, 16, 31, 32, 48, 63, 64, 96, 127, 128, 192, ~31u, ~63u}));
    Term B = Random() % 2 ? Fixed : Terms[Random() % Terms.size()];
    Term Count = constant(pick({1, 2, 4, 5, 6, 7, 26}));
    auto Add = [&](Value *IR, const Term &Right, auto Operation) {
      Terms.push_back(
          make(IR, [&](unsigned T) { return Operation(A.Threads[T], Right.Threads[T]); }));
    };
    auto Binary = [&](Instruction::BinaryOps Opcode, const Term &Right, auto Operation) {
      Add(Builder.CreateBinOp(Opcode, A.IR, Right.IR), Right, Operation);
    };
    auto Predicate = CmpInst::Predicate(CmpInst::FIRST_ICMP_PREDICATE + Random() % 10);
    auto Holds = [&](uint32_t L, uint32_t R) {
      return ICmpInst::compare({32, L}, {32, R}, Predicate);
    };
    switch (Random() % 14) {
    case 0:
      return Binary(Instruction::Add, B, std::plus());
    case 1:
      return Binary(Instruction::Sub, B, std::minus());
    case 2:
      return Binary(Instruction::Mul, B, std::multiplies());
    case 3:
      return Binary(Instruction::And, B, std::bit_and());
    case 4:
      return Binary(Instruction::Or, B, std::bit_or());
    case 5:
      return Binary(Instruction::Xor, B, std::bit_xor());
    case 6:
      return Binary(Instruction::UDiv, Fixed, std::divides());
    case 7:
      return Binary(Instruction::URem, Fixed, std::modulus());
    case 8:
      return Binary(Instruction::Shl, Count, [](uint32_t L, uint32_t R) { return L << R; });
    case 9:
      return Binary(Instruction::LShr, Count, [](uint32_t L, uint32_t R) { return L >> R; });
    case 10:
      return Binary(Instruction::AShr, Count, [](int32_t L, uint32_t R) { return L >> R; });
    case 11:
      return Add(
          Builder.CreateSExt(Builder.CreateTrunc(A.IR, Builder.getInt8Ty()), A.IR->getType()), A,
          [](int8_t L, uint32_t) { return L; });
    case 12:
      return Add(Builder.CreateZExt(Builder.CreateICmp(Predicate, A.IR, B.IR), A.IR->getType()), B,
                 Holds);
    default:
      return Add(Builder.CreateSelect(Builder.CreateICmp(Predicate, A.IR, B.IR), A.IR, Fixed.IR), B,
                 [&](uint32_t L, uint32_t R) { return Holds(L, R) ? L : Fixed.Threads[0]; });
    }
  }
};

constexpr unsigned Seeds = 3000;

TEST(VaryingBits, WhatItCallsUniformIsEqualAcrossEveryWave) {
  unsigned Proved = 0;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    RandomKernel K(Seed);
    CycleInfo Cycles;
    Cycles.compute(*K.F);
    VaryingBits Bits(*K.F, K.Shape, K.WaveSize, Cycles, [](const Value *) { return true; });
    for (const Term &T : K.Terms) {
      const WaveFact *Fact = Bits.find(T.IR);
      if (!Fact)
        continue;
      uint32_t Varying = 0;
      for (auto [Thread, Number] : enumerate(T.Threads))
        Varying |= Number ^ T.Threads[Thread / K.WaveSize * K.WaveSize];
      ASSERT_EQ(Varying & ~Fact->Varying, 0u) << K.describe(T);
      Proved += !Fact->Varying && !all_equal(T.Threads);
    }
  }
  EXPECT_GT(Proved, Seeds / 2);
}

TEST(LaneTables, KnownBitsHoldInEveryThread) {
  static const RandomKernel *K;
  static unsigned Complete;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    RandomKernel Kernel(Seed);
    K = &Kernel;
    auto Check = [](RuleContext &Context) {
      LaneTables Tables(Context);
      for (const Term &T : K->Terms) {
        const LaneTable *Table = Tables.find(T.IR);
        if (!Table)
          continue;
        for (auto [Thread, Number] : enumerate(T.Threads)) {
          const KnownBits &Known = (*Table)[Thread % K->WaveSize];
          if ((Known.Zero.getZExtValue() & Number) || (Known.One.getZExtValue() & ~Number))
            FAIL() << "thread " << Thread << ": " << K->describe(T);
        }
        Complete += Tables.values(T.IR) && !all_equal(T.Threads);
      }
    };
    const auto *GPU =
        wavefold::Target::get("gfx1100", Kernel.WaveSize == 64 ? "+wavefrontsize64" : "");
    runRule({Stage::Late, Rule::LaneRange}, Check, *Kernel.F, *GPU, nullptr);
    ASSERT_FALSE(HasFailure()) << "seed " << Seed;
  }
  EXPECT_GT(Complete, Seeds);
}

} // namespace
