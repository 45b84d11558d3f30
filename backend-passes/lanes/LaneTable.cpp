#include "backend-passes/lanes/LaneTable.h"

#include "backend-passes/common/KnownBitsTransfer.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace wavefold {

/// A work-item id is a field of the flat thread id, as long as the sizes before it are powers of
/// two, and the lane is the flat id's low bits.
static KnownBits workItemIdIn(unsigned Lane, unsigned Dimension, const BlockShape &Shape,
                              unsigned WaveSize) {
  KnownBits Id(32);
  Id.Zero.setBitsFrom(Log2_32_Ceil(Shape.idLimit(Dimension)));
  if (Shape.MayBePartial && !Shape.isOneDimensional())
    return Id;
  unsigned Stride = 1;
  for (unsigned Before = 0; Before < Dimension; ++Before)
    Stride *= Shape.Size[Before];
  if (!isPowerOf2_32(Stride) || Stride >= WaveSize)
    return Id;

  // The id wraps at its size, unless it is the last one.
  unsigned Period = WaveSize / Stride;
  if (any_of(drop_begin(Shape.Size, Dimension + 1), [](unsigned Size) { return Size != 1; }))
    Period = std::min(Period, Dimension ? std::max(Shape.Size[1] & -Shape.Size[1], 1u)
                                        : Shape.xAlignment());
  if (Period > 1)
    Id.insertBits(KnownBits::makeConstant(APInt(Log2_32(Period), Lane / Stride % Period)), 0);
  return Id;
}

static KnownBits countBelowIn(unsigned Lane, bool HighHalf, ArrayRef<KnownBits> Operands) {
  if (!Operands[0].isConstant())
    return unknownBits(32);
  uint64_t Mask = Operands[0].getConstant().getZExtValue() << (HighHalf ? 32 : 0);
  APInt Count(32, popcount(Mask & (laneBit(Lane) - 1)));
  return KnownBits::computeForAddSub(true, false, false, KnownBits::makeConstant(Count),
                                     Operands[1]);
}

LaneTables::LaneTables(const RuleContext &Context, const BlockShape &Shape)
    : WaveSize(Context.GPU.waveSize()), Existing(Context.GPU.allLanes()) {
  if (unsigned Threads = Shape.threads();
      Threads && Threads < WaveSize && !Context.usesWholeWaveMode())
    Existing = laneBit(Threads) - 1;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
    for (Instruction &I : *Block)
      if (isTrackedInteger(I.getType()))
        compute(I, Shape);
}

void LaneTables::compute(Instruction &I, const BlockShape &Shape) {
  auto Fill = [&](auto InLane) {
    LaneTable Table;
    Table.reserve(WaveSize);
    for (unsigned Lane = 0; Lane < WaveSize; ++Lane)
      Table.push_back(InLane(Lane));
    if (Table.front().isConstant() || !all_equal(Table))
      Tables[&I] = std::move(Table);
  };
  if (std::optional<unsigned> Dimension = workItemDimension(&I)) {
    if (Shape.saysAnything())
      Fill([&](unsigned Lane) { return workItemIdIn(Lane, *Dimension, Shape, WaveSize); });
    return;
  }

  auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsHigh = Call && Call->getIntrinsicID() == Intrinsic::amdgcn_mbcnt_hi;
  bool IsCount = IsHigh || (Call && Call->getIntrinsicID() == Intrinsic::amdgcn_mbcnt_lo);
  if (!IsCount && (Tables.empty() || none_of(I.operands(), [&](Value *V) { return find(V); })))
    return;
  SmallVector<const LaneTable *, 3> Columns;
  SmallVector<KnownBits, 3> Operands;
  for (Value *V : make_range(I.op_begin(), I.op_begin() + (IsCount ? 2 : transferOperands(I)))) {
    Columns.push_back(find(V));
    Operands.push_back(Columns.back() ? KnownBits() : computeKnownBits(V, I.getDataLayout()));
  }
  if (!Operands.empty())
    Fill([&](unsigned Lane) {
      for (auto [Operand, Column] : zip(Operands, Columns))
        if (Column)
          Operand = (*Column)[Lane];
      return IsCount ? countBelowIn(Lane, IsHigh, Operands) : transferKnownBits(I, Operands);
    });
}

const LaneTable *LaneTables::find(const Value *V) const {
  const auto *Found = Tables.find(const_cast<Instruction *>(dyn_cast<Instruction>(V)));
  return Found == Tables.end() ? nullptr : &Found->second;
}

std::optional<SmallVector<uint64_t, 64>> LaneTables::values(const Value *V) const {
  if (const auto *Constant = dyn_cast<ConstantInt>(V); Constant && isTrackedInteger(V->getType()))
    return SmallVector<uint64_t, 64>(existingLaneCount(), Constant->getZExtValue());
  const LaneTable *Table = find(V);
  if (!Table)
    return std::nullopt;
  SmallVector<uint64_t, 64> Values;
  for (const KnownBits &Entry : ArrayRef(*Table).take_front(existingLaneCount())) {
    if (!Entry.isConstant())
      return std::nullopt;
    Values.push_back(Entry.getConstant().getZExtValue());
  }
  return Values;
}

LaneMask LaneTables::mayBe(bool Outcome, const Value *Condition) const {
  LaneMask Lanes = Existing;
  if (const LaneTable *Table = find(Condition))
    for (auto [Lane, Entry] : enumerate(*Table))
      if (Outcome ? Entry.isZero() : Entry.isAllOnes())
        Lanes &= ~laneBit(Lane);
  return Lanes;
}

} // namespace wavefold
