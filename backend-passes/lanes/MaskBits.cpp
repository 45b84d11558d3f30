#include "backend-passes/lanes/MaskBits.h"

#include "backend-passes/common/KnownBitsTransfer.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr unsigned MaxMaskDepth = 4;

static uint64_t bitsOf(const Value *V) {
  return maskTrailingOnes<uint64_t>(V->getType()->getIntegerBitWidth());
}

/// Splits \p V into factors, through the operations that leave bits in their places.
static void gatherFactors(Value *V, MaskBits &View, const LaneTables &Tables, unsigned Depth) {
  auto Known = Tables.values(V);
  for (auto [Lane, Bits] : enumerate(View.Picked))
    Bits &= Known ? (*Known)[Lane] : bitsOf(V);
  if (Known)
    return;
  Value *A, *B;
  if (Depth < MaxMaskDepth && match(V, m_And(m_Value(A), m_Value(B)))) {
    gatherFactors(A, View, Tables, Depth + 1);
    gatherFactors(B, View, Tables, Depth + 1);
  } else if (Depth < MaxMaskDepth &&
             match(V, m_CombineOr(m_ZExt(m_Value(A)), m_Trunc(m_Value(A)))) &&
             isTrackedInteger(A->getType())) {
    gatherFactors(A, View, Tables, Depth + 1);
  } else {
    View.Factors.push_back(V);
  }
}

std::optional<MaskBits> MaskBits::find(Value *V, uint64_t Used, const LaneTables &Tables,
                                       function_ref<bool(const MaskBits &)> Accept) {
  if (!isTrackedInteger(V->getType()))
    return std::nullopt;
  MaskBits View;
  View.Picked.assign(Tables.existingLaneCount(), Used);
  for (unsigned Shifts = 0; Shifts < MaxMaskDepth; ++Shifts) {
    gatherFactors(V, View, Tables, 0);
    if (Accept(View))
      return View;
    Value *Amount;
    if (View.Factors.size() != 1 ||
        !match(View.Factors.front(), m_LogicalShift(m_Value(V), m_Value(Amount))))
      break;
    auto Amounts = Tables.values(Amount);
    if (!Amounts || *max_element(*Amounts) >= V->getType()->getIntegerBitWidth())
      break;
    bool IsLeft = isa<ShlOperator>(View.Factors.pop_back_val());
    for (auto [Bits, Distance] : zip(View.Picked, *Amounts))
      Bits = IsLeft ? Bits >> Distance : Bits << Distance;
  }
  return std::nullopt;
}

std::optional<uint64_t> MaskBits::follows(uint64_t (*Pattern)(unsigned), unsigned WaveSize) const {
  uint64_t Any = 0, Reachable = 0;
  for (auto [Lane, Bits] : enumerate(Picked)) {
    Any |= Bits;
    Reachable |= Pattern(Lane);
  }
  if (all_equal(Picked) || Any > maskTrailingOnes<uint64_t>(WaveSize))
    return std::nullopt;
  for (auto [Lane, Bits] : enumerate(Picked))
    if (Bits != (Pattern(Lane) & Any))
      return std::nullopt;
  // A bit that no lane's pattern holds need not be cleared.
  return Any | ~Reachable;
}

Value *votedCondition(Value *Mask, const BasicBlock &Block) {
  Value *Condition;
  bool IsVote = match(Mask, m_Intrinsic<Intrinsic::amdgcn_ballot>(m_Value(Condition))) &&
                cast<Instruction>(Mask)->getParent() == &Block;
  return IsVote ? Condition : nullptr;
}

Value *MaskBits::emitMask(WaveBuilder &Builder, uint64_t Bits) const {
  // A ballot has no bit outside the exec mask of its own block.
  auto IsImplied = [&](Value *Factor) {
    return match(Factor, m_Intrinsic<Intrinsic::amdgcn_ballot>(m_One())) &&
           any_of(Factors, [&](Value *Other) {
             Value *Condition = votedCondition(Other, *cast<Instruction>(Factor)->getParent());
             return Condition && !isa<Constant>(Condition);
           });
  };
  Value *Mask = Builder.laneMask(Bits);
  for (Value *Factor : Factors)
    if (!IsImplied(Factor)) {
      Value *Resized = Builder.CreateZExtOrTrunc(Factor, Builder.laneMaskType());
      Mask = match(Mask, m_AllOnes()) ? Resized : Builder.CreateAnd(Resized, Mask);
    }
  return Mask;
}

} // namespace wavefold
