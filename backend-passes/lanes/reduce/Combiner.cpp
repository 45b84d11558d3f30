#include "backend-passes/lanes/reduce/Combiner.h"

#include "lowering/Compat.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

std::optional<Combiner> Combiner::of(const Instruction &I) {
  Combiner Found{I.getOpcode(), Intrinsic::not_intrinsic, I.getType(),
                 isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags()};
  if (I.getOpcode() == Instruction::Add || I.getOpcode() == Instruction::FAdd ||
      I.isBitwiseLogicOp())
    return Found;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return std::nullopt;
  Found.Function = Call->getIntrinsicID();
  if (isa<MinMaxIntrinsic>(Call) || compat::isMinOrMaxNumber(Found.Function) ||
      Found.Function == Intrinsic::minimum || Found.Function == Intrinsic::maximum)
    return Found;
  return std::nullopt;
}

std::optional<Combiner> Combiner::choosing(CmpInst::Predicate FirstIf, const SelectInst &Select) {
  Combiner Found{Instruction::Call, Intrinsic::not_intrinsic, Select.getType()};
  if (CmpInst::isIntPredicate(FirstIf)) {
    if (ICmpInst::isEquality(FirstIf) || !Select.getType()->isIntegerTy())
      return std::nullopt;
    bool Least = ICmpInst::isLT(FirstIf) || ICmpInst::isLE(FirstIf);
    Found.Function = CmpInst::isSigned(FirstIf) ? (Least ? Intrinsic::smin : Intrinsic::smax)
                                                : (Least ? Intrinsic::umin : Intrinsic::umax);
    return Found;
  }
  // A NaN or a zero's sign would show which operand came first.
  if (!isa<FPMathOperator>(Select) || !Select.hasNoNaNs() || !Select.hasNoSignedZeros())
    return std::nullopt;
  FirstIf = CmpInst::getStrictPredicate(CmpInst::getOrderedPredicate(FirstIf));
  if (FirstIf != CmpInst::FCMP_OLT && FirstIf != CmpInst::FCMP_OGT)
    return std::nullopt;
  Found.Function = FirstIf == CmpInst::FCMP_OLT ? Intrinsic::minnum : Intrinsic::maxnum;
  Found.Flags = Select.getFastMathFlags();
  return Found;
}

Algebra Combiner::algebra(bool ReordersFloats) const {
  if (Opcode == Instruction::FAdd)
    return ReordersFloats || Flags.allowReassoc() ? Algebra::Associative : Algebra::Commutative;
  return Opcode == Instruction::Add || Opcode == Instruction::Xor ? Algebra::Associative
                                                                  : Algebra::Idempotent;
}

Constant *Combiner::integerIdentity() const {
  if (!Operands->isIntOrIntVectorTy())
    return nullptr;
  if (Opcode != Instruction::Call)
    return ConstantExpr::getBinOpIdentity(Opcode, Operands);
  // LLVM 19 gives a vector a wrong one.
  Constant *Element = ConstantExpr::getIntrinsicIdentity(Function, Operands->getScalarType());
  return ConstantInt::get(Operands, Element->getUniqueInteger());
}

bool Combiner::isIdentity(Value *V) const {
  if (Opcode == Instruction::FAdd)
    return match(V, m_NegZeroFP()) || (Flags.noSignedZeros() && match(V, m_PosZeroFP()));
  return V == integerIdentity();
}

bool Combiner::quiets() const { return compat::isMinOrMaxNumber(Function) && !Flags.noNaNs(); }

bool Combiner::takesMove(const Target &GPU) const {
  unsigned Bits = Operands->getPrimitiveSizeInBits();
  return !Operands->isVectorTy() && (Bits == 32 || (Bits == 16 && GPU.zeroesHighHalf()));
}

Value *Combiner::apply(IRBuilderBase &Builder, Value *A, Value *B) const {
  IRBuilderBase::FastMathFlagGuard Restore(Builder);
  Builder.setFastMathFlags(Flags);
  return Opcode == Instruction::Call ? Builder.CreateBinaryIntrinsic(Function, A, B)
                                     : Builder.CreateBinOp(Instruction::BinaryOps(Opcode), A, B);
}

} // namespace wavefold
