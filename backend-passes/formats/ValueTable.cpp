#include "backend-passes/formats/ValueTable.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace wavefold {

constexpr unsigned MaxFoldDepth = 64;

static std::optional<uint64_t> bitsOfConstant(const Constant *C) {
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(C))
    return Real->getValueAPF().bitcastToAPInt().getZExtValue();
  const auto *Integer = dyn_cast_or_null<ConstantInt>(C);
  return Integer ? std::optional(Integer->getZExtValue()) : std::nullopt;
}

static Constant *constantWithBits(Type *Of, uint64_t Bits) {
  APInt Value = APInt(64, Bits).zextOrTrunc(Of->getScalarSizeInBits());
  return Of->isIntegerTy() ? ConstantInt::get(Of, Value)
                           : ConstantFP::get(Of, APFloat(Of->getFltSemantics(), Value));
}

/// Arithmetic must be exact, so that it makes no difference whether LLVM fuses it.
bool ValueTables::isAsOnHardware(const Instruction &I, ArrayRef<Constant *> Operands,
                                 Constant *Result) const {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID Id = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (isa<UnaryOperator>(I) || Id == Intrinsic::fabs || Id == Intrinsic::copysign)
    return true;
  SmallVector<APFloat, 4> Reals;
  for (Constant *Each : concat<Constant *const>(Operands, ArrayRef(Result)))
    if (auto *Real = dyn_cast<ConstantFP>(Each))
      Reals.push_back(Real->getValueAPF());
  auto IsFlushed = [&](const APFloat &Real) {
    // Arithmetic on bfloat16 is done on floats.
    bool IsBfloat = &Real.getSemantics() == &APFloat::BFloat();
    return Real.isDenormal() &&
           F.getDenormalMode(IsBfloat ? APFloat::IEEEsingle() : Real.getSemantics()) !=
               DenormalMode::getIEEE();
  };
  if (any_of(Reals, IsFlushed) ||
      (!isa<FCmpInst>(I) && any_of(Reals, std::mem_fn(&APFloat::isNaN))))
    return false;
  constexpr auto Nearest = APFloat::rmNearestTiesToEven;
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return Reals[0].add(Reals[1], Nearest) == APFloat::opOK;
  case Instruction::FSub:
    return Reals[0].subtract(Reals[1], Nearest) == APFloat::opOK;
  case Instruction::FMul:
    return Reals[0].multiply(Reals[1], Nearest) == APFloat::opOK;
  case Instruction::FDiv:
    return Reals[1].getExactInverse(nullptr) && Reals[0].divide(Reals[1], Nearest) == APFloat::opOK;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    // It may go through a float.
    return cast<ConstantInt>(Operands[0])->getValue().getSignificantBits() <= 24;
  case Instruction::FPTrunc:
    if (bool IsRounded; Operands[0]->getType()->isDoubleTy())
      return Reals[0].convert(APFloat::IEEEsingle(), Nearest, &IsRounded) == APFloat::opOK;
    return true;
  default:
    return (Id != Intrinsic::fma && Id != Intrinsic::fmuladd) ||
           (Reals[0].multiply(Reals[1], Nearest) == APFloat::opOK &&
            Reals[0].add(Reals[2], Nearest) == APFloat::opOK);
  }
}

Constant *ValueTables::foldLoad(LoadInst &Load, unsigned Depth) {
  SmallVector<std::pair<Value *, int64_t>, 2> Indices;
  int64_t Offset = 0;
  GlobalVariable *Table = constantTableOf(Load, Indices, Offset);
  if (!Table)
    return nullptr;
  for (auto [Index, Scale] : Indices) {
    auto *Number = dyn_cast_or_null<ConstantInt>(valueOf({Index}, Depth));
    if (!Number || !isInt<32>(Number->getSExtValue()) || !isInt<32>(Scale))
      return nullptr;
    Offset += Number->getSExtValue() * Scale;
  }
  const DataLayout &Layout = F.getDataLayout();
  if (Offset < 0 || Offset + Layout.getTypeStoreSize(Load.getType()).getFixedValue() >
                        Layout.getTypeStoreSize(Table->getValueType()))
    return nullptr;
  return ConstantFoldLoadFromConst(Table->getInitializer(), Load.getType(), APInt(64, Offset),
                                   Layout);
}

/// One element of the result, from one of each operand.
static Constant *foldCall(CallBase &Call, SmallVector<Constant *, 3> Operands) {
  for (auto [Operand, Own] : zip(Operands, Call.args()))
    if (auto *Vector = dyn_cast<VectorType>(Own->getType()))
      Operand = ConstantVector::getSplat(Vector->getElementCount(), Operand);
  Constant *Result = ConstantFoldCall(&Call, Call.getCalledFunction(), Operands);
  return Result && Call.getType()->isVectorTy() ? Result->getAggregateElement(0u) : Result;
}

/// Null if it cannot be folded.
Constant *ValueTables::fold(Instruction &I, unsigned Index, unsigned Depth) {
  Type *Of = I.getType()->getScalarType();
  auto Operand = [&](Value *V) {
    return valueOf({V, V->getType()->isVectorTy() ? Index : 0}, Depth);
  };
  auto Condition = [&](Value *V) { return dyn_cast_or_null<ConstantInt>(Operand(V)); };
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    const Decision *Chosen = decisionOf(*Phi);
    BasicBlock *From = Chosen ? Chosen->follow(Condition) : nullptr;
    return From ? Operand(Phi->getIncomingValueForBlock(From)) : nullptr;
  }
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return foldLoad(*Load, Depth);
  if (isa<SelectInst>(I)) {
    ConstantInt *If = Condition(I.getOperand(0));
    return If ? Operand(I.getOperand(If->isOne() ? 1 : 2)) : nullptr;
  }
  if (isa<BitCastInst>(I)) {
    unsigned Bits = Of->getScalarSizeInBits(),
             Its = I.getOperand(0)->getType()->getScalarSizeInBits();
    uint64_t All = 0;
    for (unsigned Low = 0; Low < Bits; Low += Its) {
      std::optional<uint64_t> Part =
          bitsOfConstant(valueOf({I.getOperand(0), (Index * Bits + Low) / Its}, Depth));
      if (!Part)
        return nullptr;
      All |= *Part >> Index * Bits % Its << Low;
    }
    return constantWithBits(Of, All);
  }
  if (!isFoldable(I))
    return nullptr;

  auto *Call = dyn_cast<CallBase>(&I);
  auto Operands = to_vector(map_range(Call ? Call->args() : I.operands(), Operand));
  if (is_contained(Operands, nullptr))
    return nullptr;
  const DataLayout &Layout = F.getDataLayout();
  Constant *Result;
  if (Call)
    Result = foldCall(*Call, to_vector<3>(Operands));
  else if (auto *Compare = dyn_cast<CmpInst>(&I))
    Result =
        ConstantFoldCompareInstOperands(Compare->getPredicate(), Operands[0], Operands[1], Layout);
  else if (isa<CastInst>(I))
    Result = ConstantFoldCastOperand(I.getOpcode(), Operands[0], Of, Layout);
  else if (isa<UnaryOperator>(I))
    Result = ConstantFoldUnaryOpOperand(I.getOpcode(), Operands[0], Layout);
  else
    Result = ConstantFoldBinaryOpOperands(I.getOpcode(), Operands[0], Operands[1], Layout);
  return bitsOfConstant(Result) && isAsOnHardware(I, Operands, Result) ? Result : nullptr;
}

Constant *ValueTables::valueOf(Element X, unsigned Depth) {
  X = originOf(X);
  Type *Of = X.Of->getType()->getScalarType();
  unsigned Bits = Of->getScalarSizeInBits();
  if (!Bits || Bits > 64)
    return nullptr;
  if (X.Of == Given.Source) {
    int Shift = int(32 * Given.Word) - int(X.Index * Bits);
    return constantWithBits(Of, std::abs(Shift) >= 64 ? 0
                                : Shift >= 0          ? uint64_t(GivenWord) << Shift
                                                      : uint64_t(GivenWord) >> -Shift);
  }
  if (auto *Known = dyn_cast<Constant>(X.Of)) {
    Known = X.Of->getType()->isVectorTy() ? Known->getAggregateElement(X.Index) : Known;
    return bitsOfConstant(Known) ? Known : nullptr;
  }
  auto *I = dyn_cast<Instruction>(X.Of);
  if (!I || Depth == MaxFoldDepth)
    return nullptr;
  if (auto Found = Values.find({I, X.Index}); Found != Values.end())
    return Found->second;
  Constant *Result = fold(*I, X.Index, Depth + 1);
  return Values[{I, X.Index}] = bitsOfConstant(Result) ? Result : nullptr;
}

std::optional<uint64_t> ValueTables::evaluate(Element X, const CodeField &Code, uint32_t Word) {
  Given = Code;
  GivenWord = Word;
  Values.clear();
  return bitsOfConstant(valueOf(X, 0));
}

std::optional<ValueTable> ValueTables::tableOf(Element X, const CodeField &Code) {
  ValueTable Table;
  for (uint32_t Each = 0; Each < 1u << Code.width(); ++Each) {
    std::optional<uint64_t> Bits = evaluate(X, Code, Each << Code.offset());
    if (!Bits)
      return std::nullopt;
    Table.push_back(*Bits);
  }
  return Table;
}

} // namespace wavefold
