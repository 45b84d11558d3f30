#include "tests/proofs/Meaning.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Operator.h"
#include <gtest/gtest.h>

using namespace llvm;
using z3::expr;

namespace wavefold::test {
namespace {

expr least(const expr &A, const expr &B) { return z3::ite(A < B, A, B); }
expr most(const expr &A, const expr &B) { return z3::ite(A > B, A, B); }

expr limited(const expr &Number, unsigned Width, bool Signed) {
  Interval Limits = Interval::ofBits(Width, Signed);
  return least(most(Number, Number.ctx().bv_val(Limits.Min, 32)),
               Number.ctx().bv_val(Limits.Max, 32));
}

/// In 32 bits, where nothing overflows.
expr wideResultOf(ByteOp Op, const expr &A, const expr &B, const expr &C) {
  auto Mask = [&](const expr &Holds) {
    return z3::ite(Holds, A.ctx().bv_val(-1, 32), A.ctx().bv_val(0, 32));
  };
  // clang-format off
  switch (Op) {
  case ByteOp::Wire: return u(A);
  case ByteOp::And: return u(A & B);
  case ByteOp::Or: return u(A | B);
  case ByteOp::Xor: return u(A ^ B);
  case ByteOp::Add: return u(A + B);
  case ByteOp::Sub: return u(A - B);
  case ByteOp::Mul: return u(A * B);
  case ByteOp::LShr: return z3::lshr(u(A), u(B));
  case ByteOp::AShr: return z3::ashr(s(A), u(B));
  case ByteOp::UAddSat: return limited(u(A) + u(B), 8, false);
  case ByteOp::SAddSat: return limited(s(A) + s(B), 8, true);
  case ByteOp::USubSat: return limited(u(A) - u(B), 8, false);
  case ByteOp::SSubSat: return limited(s(A) - s(B), 8, true);
  case ByteOp::UMin: return least(u(A), u(B));
  case ByteOp::SMin: return least(s(A), s(B));
  case ByteOp::UMax: return most(u(A), u(B));
  case ByteOp::SMax: return most(s(A), s(B));
  case ByteOp::UAverage: return z3::ashr(u(A) + u(B) + u(C), 1);
  case ByteOp::SAverage: return z3::ashr(s(A) + s(B) + u(C), 1);
  case ByteOp::UDistance: return most(u(A) - u(B), u(B) - u(A));
  case ByteOp::SDistance: return most(s(A) - s(B), s(B) - s(A));
  case ByteOp::Equal: return Mask(A == B);
  case ByteOp::Differs: return Mask(A != B);
  case ByteOp::UGreater: return Mask(u(A) > u(B));
  case ByteOp::SGreater: return Mask(s(A) > s(B));
  case ByteOp::UAtLeast: return Mask(u(A) >= u(B));
  case ByteOp::SAtLeast: return Mask(s(A) >= s(B));
  case ByteOp::Select: return u(z3::ite(A != 0, B, C));
  case ByteOp::NegateIf: return z3::ite(B != 0, -s(A), s(A));
  case ByteOp::NegateIfSat: return z3::ite(B != 0, limited(-s(A), 8, true), s(A));
  case ByteOp::Lookup: return z3::lshr(B, z3::zext(A & 15, 120) * 8);
  }
  // clang-format on
  llvm_unreachable("the switch is whole");
}

/// As AMD's ISA guides give v_perm_b32.
expr permuted(const expr &High, const expr &Low, const expr &Choice) {
  expr Both = z3::concat(High, Low), Result = Choice.ctx().bv_val(0xff, 8);
  Result = z3::ite(Choice == 12, Choice.ctx().bv_val(0, 8), Result);
  for (int Index = 0; Index < 8; ++Index)
    Result = z3::ite(Choice == Index, byteOf(Both, Index), Result);
  for (int Index = 0; Index < 4; ++Index)
    Result = z3::ite(Choice == 8 + Index, z3::ashr(byteOf(Both, 2 * Index + 1), 7), Result);
  return Result;
}

expr elementOf(const Instruction &I, const expr &A, const expr &B) {
  unsigned Width = A.get_sort().bv_size();
  auto Wide = [&](const expr &X, bool Signed) {
    return Signed ? z3::sext(X, 32 - Width) : z3::zext(X, 32 - Width);
  };
  if (auto *Saturating = dyn_cast<SaturatingInst>(&I)) {
    bool Signed = Saturating->isSigned();
    expr Second =
        Saturating->getBinaryOp() == Instruction::Add ? Wide(B, Signed) : -Wide(B, Signed);
    return limited(Wide(A, Signed) + Second, Width, Signed).extract(Width - 1, 0);
  }
  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I)) {
    expr Below = MinMax->isSigned() ? A < B : z3::ult(A, B);
    return ICmpInst::isLT(MinMax->getPredicate()) ? z3::ite(Below, A, B) : z3::ite(Below, B, A);
  }
  if (I.isShift())
    EXPECT_LT(B.simplify().get_numeral_uint(), Width);
  // clang-format off
  switch (I.getOpcode()) {
  case Instruction::And: return A & B;
  case Instruction::Or: return A | B;
  case Instruction::Xor: return A ^ B;
  case Instruction::Add: return A + B;
  case Instruction::Sub: return A - B;
  case Instruction::Mul: return A * B;
  case Instruction::Shl: return z3::shl(A, B);
  case Instruction::LShr: return z3::lshr(A, B);
  case Instruction::AShr: return z3::ashr(A, B);
  default: ADD_FAILURE() << "unknown instruction: " << I.getOpcodeName(); return A;
  }
  // clang-format on
}

/// A word of elements of \p Width bits, each made by \p Element from its first bit.
expr joined(unsigned Width, function_ref<expr(unsigned)> Element) {
  expr Result = Element(0);
  for (unsigned Start = Width; Start < 32; Start += Width)
    Result = z3::concat(Element(Start), Result);
  return Result;
}

} // namespace

expr accepts(ByteOp Op, const expr &A, const expr &B, const expr &C) {
  if (Op == ByteOp::Select)
    return A == 0 || A == 0xff;
  if (Op == ByteOp::NegateIf || Op == ByteOp::NegateIfSat)
    return B == 0 || B == 0xff;
  if (Op == ByteOp::LShr || Op == ByteOp::AShr)
    return u(B) < 8;
  return Op == ByteOp::UAverage || Op == ByteOp::SAverage ? u(C) <= 1 : A.ctx().bool_val(true);
}

expr resultOf(ByteOp Op, const expr &A, const expr &B, const expr &C) {
  return byteOf(wideResultOf(Op, A, B, C), 0);
}

expr bitsOf(const Value *V, const z3::expr_vector &Arguments) {
  if (auto *Parameter = dyn_cast<Argument>(V))
    return Arguments[int(Parameter->getArgNo())];
  if (auto *Number = dyn_cast<ConstantInt>(V); Number && !V->getType()->isVectorTy())
    return Arguments.ctx().bv_val(Number->getZExtValue(), Number->getBitWidth());
  unsigned Width = V->getType()->getScalarSizeInBits();
  if (Operator::getOpcode(V) == Instruction::BitCast)
    return bitsOf(cast<User>(V)->getOperand(0), Arguments);
  if (auto *Vector = dyn_cast<Constant>(V))
    return joined(Width, [&](unsigned Start) {
      return bitsOf(Vector->getAggregateElement(Start / Width), Arguments);
    });

  const auto &I = cast<Instruction>(*V);
  EXPECT_FALSE(I.hasPoisonGeneratingFlags());
  expr A = bitsOf(I.getOperand(0), Arguments), B = bitsOf(I.getOperand(1), Arguments);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || Call->arg_size() == 2)
    return joined(Width, [&](unsigned Start) {
      unsigned End = Start + Width - 1;
      return elementOf(I, A.extract(End, Start), B.extract(End, Start));
    });
  expr C = bitsOf(I.getOperand(2), Arguments);
  if (Call->getIntrinsicID() == Intrinsic::amdgcn_perm)
    return joined(8, [&](unsigned Start) { return permuted(A, B, byteOf(C, Start / 8)); });
  EXPECT_EQ(Call->getIntrinsicID(), Intrinsic::amdgcn_lerp);
  return joined(8, [&](unsigned Start) {
    return (u(byteOf(A, Start / 8)) + u(byteOf(B, Start / 8)) + u(byteOf(C, Start / 8) & 1))
        .extract(8, 1);
  });
}

} // namespace wavefold::test
