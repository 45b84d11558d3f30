// The lane-table analysis: what is known about an integer in each lane, given only the lane's
// number. The sources are mbcnt and, under a known block shape, the low bits of the work-item ids.
#pragma once

#include "lowering/RuleContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/KnownBits.h"

namespace wavefold {

/// One bit for each lane.
using LaneMask = uint64_t;
inline LaneMask laneBit(unsigned Lane) {
  assert(Lane < 64 && "no wave has such a lane");
  return LaneMask(1) << Lane;
}

/// One entry for each lane of the wave.
using LaneTable = llvm::SmallVector<llvm::KnownBits, 0>;

class LaneTables {
public:
  explicit LaneTables(const RuleContext &Context) : LaneTables(Context, Context.Shape) {}
  /// For the launches that have \p Shape.
  LaneTables(const RuleContext &Context, const BlockShape &Shape);

  /// Null for a value about which the lane's number says nothing.
  const LaneTable *find(const llvm::Value *V) const;
  /// The instructions that have a table, each after its operands.
  auto instructions() const { return llvm::make_first_range(Tables); }

  /// All lanes, unless the block is smaller than a wave. What a table says of others is void.
  LaneMask existingLanes() const { return Existing; }
  unsigned existingLaneCount() const { return llvm::popcount(Existing); }

  /// The value in each existing lane, if it is known in all of them. Constants count.
  std::optional<llvm::SmallVector<uint64_t, 64>> values(const llvm::Value *V) const;
  /// The lanes in which \p Condition may have the value \p Outcome.
  LaneMask mayBe(bool Outcome, const llvm::Value *Condition) const;

private:
  void compute(llvm::Instruction &I, const BlockShape &Shape);

  unsigned WaveSize;
  LaneMask Existing;
  llvm::MapVector<llvm::Instruction *, LaneTable> Tables;
};

} // namespace wavefold
