// Finds the bits on which a value depends.
#include "backend-passes/common/Fusion.h"
#include "backend-passes/formats/ValueTable.h"
#include "lowering/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr unsigned MaxCodeBits = 8, MaxFieldDepth = 40;

Element originOf(Element X) {
  for (;;) {
    Value *Vector, *Inserted;
    uint64_t At;
    auto *Shuffle = dyn_cast<ShuffleVectorInst>(X.Of);
    if (match(X.Of, m_ExtractElt(m_Value(Vector), m_ConstantInt(At))) &&
        At < cast<FixedVectorType>(Vector->getType())->getNumElements()) {
      X = {Vector, unsigned(At)};
    } else if (match(X.Of, m_InsertElt(m_Value(Vector), m_Value(Inserted), m_ConstantInt(At)))) {
      X = At == X.Index ? Element{Inserted} : Element{Vector, X.Index};
    } else if (Shuffle && Shuffle->getMaskValue(X.Index) >= 0) {
      unsigned From = Shuffle->getMaskValue(X.Index);
      unsigned Count = cast<FixedVectorType>(Shuffle->getOperand(0)->getType())->getNumElements();
      X = {Shuffle->getOperand(From / Count), From % Count};
    } else if (isa<FreezeInst>(X.Of) || FusionGuard::behindFence(X.Of)) {
      X.Of = cast<Instruction>(X.Of)->getOperand(0);
    } else {
      return X;
    }
  }
}

GlobalVariable *constantTableOf(LoadInst &Load,
                                SmallVectorImpl<std::pair<Value *, int64_t>> &Indices,
                                int64_t &Offset) {
  const DataLayout &Layout = Load.getDataLayout();
  Value *Pointer = Load.getPointerOperand()->stripPointerCasts();
  auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
  if (!Load.isSimple() || Load.getType()->isVectorTy() || !Table || !Table->isConstant() ||
      !Table->hasDefinitiveInitializer())
    return nullptr;
  for (; auto *Step = dyn_cast<GEPOperator>(Pointer);
       Pointer = Step->getPointerOperand()->stripPointerCasts()) {
    unsigned Bits = Layout.getIndexTypeSizeInBits(Step->getType());
    compat::VariableOffsets Variables;
    APInt Bytes(Bits, 0);
    if (!Step->collectOffset(Layout, Bits, Variables, Bytes))
      return nullptr;
    Offset += Bytes.getSExtValue();
    for (auto &[Index, Scale] : Variables)
      Indices.emplace_back(Index, Scale.getSExtValue());
  }
  return Pointer == Table ? Table : nullptr;
}

bool isFoldable(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isa<MinMaxIntrinsic>(Call) ||
           is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::fshl,
                         Intrinsic::fshr, Intrinsic::bitreverse, Intrinsic::bswap, Intrinsic::fabs,
                         Intrinsic::copysign, Intrinsic::ldexp, Intrinsic::fma, Intrinsic::fmuladd},
                        Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, CastInst>(I) &&
         I.getOpcode() != Instruction::FRem;
}

static bool addTo(CodeField &Sum, const std::optional<CodeField> &Part) {
  if (!Part ||
      (Sum.Source && Part->Source && (Sum.Source != Part->Source || Sum.Word != Part->Word)))
    return false;
  if (Part->Source)
    Sum = {Part->Source, Part->Word, Sum.Mask | Part->Mask};
  return !Sum.Source || Sum.width() <= MaxCodeBits;
}

/// The bits of \p X itself, as a code.
static std::optional<CodeField> ownField(Element X, uint64_t Demanded, const DataLayout &Layout) {
  Type *Of = X.Of->getType();
  unsigned Bits = Of->getScalarSizeInBits();
  // LLVM gives each byte of a computed vector a register.
  if (!Of->isIntOrIntVectorTy() || Bits % 8 ||
      (Of->isVectorTy() && Bits < 16 && !isa<LoadInst>(X.Of)))
    return std::nullopt;
  if (bit_width(Demanded) - countr_zero(Demanded) > int(MaxCodeBits) && !isa<LoadInst>(X.Of))
    Demanded &= ~computeKnownBits(X.Of, Layout).Zero.getZExtValue();
  if (!Demanded)
    return std::nullopt;
  unsigned Low = X.Index * Bits + countr_zero(Demanded);
  uint64_t Mask = Demanded >> countr_zero(Demanded);
  if (!isUIntN(MaxCodeBits, Mask) || !isUInt<32>(Mask << Low % 32))
    return std::nullopt;
  return CodeField{X.Of, Low / 32, uint32_t(Mask << Low % 32)};
}

const Decision *ValueTables::decisionOf(PHINode &Phi) {
  auto [Entry, IsNew] = Decisions.try_emplace(Phi.getParent());
  if (IsNew)
    if (std::optional<Decision> Found = Decision::before(*Phi.getParent(), Dominators))
      Entry->second = std::make_unique<Decision>(std::move(*Found));
  return Entry->second.get();
}

/// The bits of the first operand of \p I from which its bits \p Demanded come.
static uint64_t demandedOfFirst(Instruction &I, unsigned Index, uint64_t Demanded) {
  unsigned Bits = I.getOperand(0)->getType()->getScalarSizeInBits();
  if (Bits > 64)
    return ~0ull;
  if (isa<TruncInst, ZExtInst>(I))
    return Demanded;
  if (isa<SExtInst>(I))
    return Demanded | uint64_t(Demanded >> Bits != 0) << (Bits - 1);
  auto *Second = isa<BinaryOperator, ICmpInst>(I) ? dyn_cast<Constant>(I.getOperand(1)) : nullptr;
  auto *Number = dyn_cast_or_null<ConstantInt>(
      Second && I.getType()->isVectorTy() ? Second->getAggregateElement(Index) : Second);
  if (!Number && I.getOpcode() == Instruction::Shl)
    return maskTrailingOnes<uint64_t>(bit_width(Demanded));
  if (!Number || (I.isShift() && Number->uge(Bits)))
    return I.isBitwiseLogicOp() ? Demanded : ~0ull;
  uint64_t By = Number->getZExtValue();
  switch (I.getOpcode()) {
  case Instruction::ICmp: {
    // x < 8 and x > 7 do not depend on the lowest three bits.
    CmpInst::Predicate Test = cast<ICmpInst>(I).getPredicate();
    uint64_t Bound = ICmpInst::isLT(Test) ? By : ICmpInst::isGT(Test) ? By + 1 : 1;
    return ~0ull << std::min<unsigned>(countr_zero(Bound), Bits - 1);
  }
  case Instruction::And:
    return Demanded & By;
  case Instruction::Or:
    return Demanded & ~By;
  case Instruction::Xor:
    return Demanded;
  case Instruction::Shl:
    return Demanded >> By;
  case Instruction::LShr:
    return Demanded << By;
  case Instruction::AShr:
    return Demanded << By | uint64_t(Demanded >> (Bits - 1 - By) != 0) << (Bits - 1);
  default:
    return ~0ull;
  }
}

std::optional<CodeField> ValueTables::fieldOfOperands(Instruction &I, unsigned Index,
                                                      uint64_t Demanded, unsigned Depth) {
  CodeField Sum;
  auto Add = [&](Value *V, uint64_t Bits = ~0ull) {
    return addTo(Sum, fieldOf({V, V->getType()->isVectorTy() ? Index : 0}, Bits, Depth + 1));
  };
  bool IsSmall = false;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    const Decision *Chosen = decisionOf(*Phi);
    IsSmall = Chosen &&
              all_of(Phi->incoming_values(), [&](Value *V) { return Add(V, Demanded); }) &&
              all_of(Chosen->Blocks, [&](BasicBlock *Block) {
                return !Decision::conditionOf(*Block) || Add(Decision::conditionOf(*Block));
              });
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    SmallVector<std::pair<Value *, int64_t>, 2> Indices;
    int64_t Offset = 0;
    IsSmall = constantTableOf(*Load, Indices, Offset) &&
              all_of(make_first_range(Indices), [&](Value *V) { return Add(V); });
  } else if (isa<BitCastInst>(I)) {
    Value *From = I.getOperand(0);
    unsigned Bits = I.getType()->getScalarSizeInBits(),
             Its = From->getType()->getScalarSizeInBits();
    IsSmall = Its && (Bits % Its == 0 || Its % Bits == 0);
    for (unsigned Low = 0; IsSmall && Low < Bits; Low += Its)
      IsSmall = addTo(Sum, fieldOf({From, (Index * Bits + Low) / Its},
                                   Demanded >> Low << Index * Bits % Its, Depth + 1));
  } else if (isFoldable(I)) {
    auto *Call = dyn_cast<CallBase>(&I);
    IsSmall = Add(I.getOperand(0), demandedOfFirst(I, Index, Demanded)) &&
              all_of(drop_begin(Call ? Call->args() : I.operands()),
                     [&](Value *V) { return Add(V, I.isBitwiseLogicOp() ? Demanded : ~0ull); });
  }
  return IsSmall ? std::optional(Sum) : std::nullopt;
}

std::optional<CodeField> ValueTables::fieldOf(Element X, uint64_t Demanded, unsigned Depth) {
  X = originOf(X);
  unsigned Bits = X.Of->getType()->getScalarSizeInBits();
  if (!Bits || Bits > 64 || isa<UndefValue, ConstantExpr>(X.Of))
    return std::nullopt;
  Demanded &= maskTrailingOnes<uint64_t>(Bits);
  if (isa<Constant>(X.Of) || !Demanded)
    return CodeField();
  if (auto Found = Fields.find({X.Of, X.Index, Demanded}); Found != Fields.end())
    return Found->second;
  std::optional<CodeField> Field;
  if (auto *I = dyn_cast<Instruction>(X.Of); I && Depth < MaxFieldDepth)
    Field = fieldOfOperands(*I, X.Index, Demanded, Depth);
  if (!Field)
    Field = ownField(X, Demanded, F.getDataLayout());
  return Fields[{X.Of, X.Index, Demanded}] = Field;
}

std::optional<CodeField> ValueTables::codeOf(Element X) {
  std::optional<CodeField> Code = fieldOf(X, ~0ull, 0);
  return Code && Code->Source && Code->Source != X.Of ? Code : std::nullopt;
}

} // namespace wavefold
