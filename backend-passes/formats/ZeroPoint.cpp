#include "backend-passes/formats/ZeroPoint.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace wavefold {

/// With the sign. Sums of two such numbers are exact in a half.
constexpr unsigned MaxBitsOfPart = 11;

std::optional<ShiftedCode> ShiftedCode::of(Element X, ValueTables &Tables) {
  auto *Conversion = dyn_cast<SIToFPInst>(X.Of);
  if (!Conversion || !X.Of->getType()->getScalarType()->isHalfTy())
    return std::nullopt;
  auto [Origin, Index] = originOf({Conversion->getOperand(0), X.Index});
  auto *Sum = dyn_cast<BinaryOperator>(Origin);
  if (!Sum || !is_contained({Instruction::Add, Instruction::Sub}, Sum->getOpcode()) ||
      !is_contained({16u, 32u}, Sum->getType()->getScalarSizeInBits()) || Tables.codeOf(X))
    return std::nullopt;
  bool Subtracts = Sum->getOpcode() == Instruction::Sub;
  std::optional<ShiftedCode> Found;
  for (unsigned Side = 0; Side < (Subtracts ? 1 : 2); ++Side) {
    Element Integer = originOf({Sum->getOperand(Side), Index});
    Value *Number = originOf({Sum->getOperand(1 - Side), Index}).Of;
    // Of two codes, the one that is used more is the zero point.
    if (!Number->getType()->isVectorTy() && Tables.codeOf(Integer) &&
        ComputeMaxSignificantBits(Number, Sum->getDataLayout()) <= MaxBitsOfPart &&
        (!Found || Sum->getOperand(1)->hasOneUse()))
      Found = {Integer, {Number, Subtracts}};
  }
  return Found;
}

std::optional<ValueTable> ShiftedCode::inHalves(ValueTable Integers) const {
  for (uint32_t &Entry : Integers) {
    int Number = SignExtend32(Entry, Integer.Of->getType()->getScalarSizeInBits());
    if (!isInt<MaxBitsOfPart>(Number))
      return std::nullopt;
    APFloat Half(APFloat::IEEEhalf());
    Half.convertFromAPInt(APInt(32, uint32_t(Number)), /*IsSigned=*/true,
                          APFloat::rmNearestTiesToEven);
    Entry = Half.bitcastToAPInt().getZExtValue();
  }
  return Integers;
}

} // namespace wavefold
