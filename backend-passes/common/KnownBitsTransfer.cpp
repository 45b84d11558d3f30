#include "backend-passes/common/KnownBitsTransfer.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace wavefold {

bool isTrackedInteger(const Type *Type) {
  return Type->isIntegerTy() && Type->getIntegerBitWidth() <= 64;
}

unsigned transferOperands(Instruction &I) {
  if (!isTrackedInteger(I.getType()))
    return 0;
  unsigned Count = 0;
  if (isa<BinaryOperator, ICmpInst, SelectInst, TruncInst, ZExtInst, SExtInst, FreezeInst>(I))
    Count = I.getNumOperands();
  else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
           Call && !Call->getCalledFunction()->isTargetIntrinsic() &&
           canConstantFoldCallTo(Call, Call->getCalledFunction()))
    Count = Call->arg_size();
  bool AllTracked = std::all_of(I.op_begin(), I.op_begin() + Count, [](const Value *Operand) {
    return isTrackedInteger(Operand->getType());
  });
  return AllTracked ? Count : 0;
}

static KnownBits foldConstants(Instruction &I, ArrayRef<KnownBits> Operands) {
  KnownBits Unknown(I.getType()->getIntegerBitWidth());
  SmallVector<Constant *, 4> Constants;
  for (const KnownBits &Operand : Operands) {
    if (!Operand.isConstant())
      return Unknown;
    Constants.push_back(ConstantInt::get(I.getContext(), Operand.getConstant()));
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    Constants.push_back(Call->getCalledFunction());
  auto *Result =
      dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(&I, Constants, I.getDataLayout()));
  return Result ? KnownBits::makeConstant(Result->getValue()) : Unknown;
}

static std::optional<bool> decide(CmpInst::Predicate Predicate, const KnownBits &A,
                                  const KnownBits &B) {
  switch (Predicate) {
  case CmpInst::ICMP_EQ:
    return KnownBits::eq(A, B);
  case CmpInst::ICMP_NE:
    return KnownBits::ne(A, B);
  case CmpInst::ICMP_ULT:
    return KnownBits::ult(A, B);
  case CmpInst::ICMP_ULE:
    return KnownBits::ule(A, B);
  case CmpInst::ICMP_SLT:
    return KnownBits::slt(A, B);
  case CmpInst::ICMP_SLE:
    return KnownBits::sle(A, B);
  default:
    return decide(CmpInst::getSwappedPredicate(Predicate), B, A);
  }
}

KnownBits transferKnownBits(Instruction &I, ArrayRef<KnownBits> Operands) {
  unsigned Width = I.getType()->getIntegerBitWidth();
  const KnownBits &A = Operands.front(), &B = Operands.back();
  // The hardware wraps a shift count that LLVM calls poison.
  if (I.isShift() && B.getMaxValue().uge(Width))
    return unknownBits(Width);
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
    return KnownBits::computeForAddSub(I.getOpcode() == Instruction::Add, false, false, A, B);
  case Instruction::Mul:
    return KnownBits::mul(A, B);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::Shl:
    return KnownBits::shl(A, B);
  case Instruction::LShr:
    return KnownBits::lshr(A, B);
  case Instruction::AShr:
    return KnownBits::ashr(A, B);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::Freeze:
    return A.zextOrTrunc(Width);
  case Instruction::SExt:
    return A.sext(Width);
  case Instruction::Select:
    return A.isConstant() ? Operands[A.isZero() ? 2 : 1] : Operands[1].intersectWith(B);
  case Instruction::ICmp:
    if (std::optional<bool> Result = decide(cast<ICmpInst>(I).getPredicate(), A, B))
      return KnownBits::makeConstant(APInt(1, *Result));
    return unknownBits(Width);
  default:
    return foldConstants(I, Operands);
  }
}

} // namespace wavefold
