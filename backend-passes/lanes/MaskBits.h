// Sees an integer as "these bits of a mask, in each lane", however it was shifted and masked.
#pragma once

#include "backend-passes/lanes/LaneTable.h"
#include "lowering/WaveBuilder.h"

namespace wavefold {

/// The set bits of a value are, up to their position, those of Factors[0] & Factors[1] & ... that
/// the lane's entry of Picked selects. A narrower factor is extended with zeros.
struct MaskBits {
  llvm::SmallVector<llvm::Value *, 2> Factors;
  llvm::SmallVector<uint64_t, 64> Picked;

  /// Looks through ands, casts and shifts from \p V, of which only the bits in \p Used count, and
  /// returns the first view that \p Accept takes.
  static std::optional<MaskBits> find(llvm::Value *V, uint64_t Used, const LaneTables &Tables,
                                      llvm::function_ref<bool(const MaskBits &)> Accept);

  /// The bits that some lane picks, if each lane picks exactly those of them that are in
  /// Pattern(lane), and no others.
  std::optional<uint64_t> follows(uint64_t (*Pattern)(unsigned Lane), unsigned WaveSize) const;

  /// The product of the factors and \p Bits, at the wave's width.
  llvm::Value *emitMask(WaveBuilder &Builder, uint64_t Bits) const;
};

/// The condition that \p Mask is a ballot of, if that ballot is in \p Block.
llvm::Value *votedCondition(llvm::Value *Mask, const llvm::BasicBlock &Block);

} // namespace wavefold
