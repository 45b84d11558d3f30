// Which reductions share a test for a full wave, and which tests agree.
#pragma once

#include "backend-passes/lanes/reduce/Planner.h"

namespace wavefold {

/// Reductions that are computed side by side, and share a test.
struct ReductionGroup {
  llvm::Instruction *Place;
  llvm::SmallVector<const Reduction *, 4> Members;
  unsigned Words = 0;
  /// What the test asks. There is none if GroupLanes is 0.
  unsigned GroupLanes = 0, RowMultiple = 0;

  /// Whether one of stock's shuffles has \p Address.
  bool uses(const llvm::Value *Address) const;
};

/// Moves the members' inputs up to their group's place.
std::vector<ReductionGroup> groupNeighbours(llvm::ArrayRef<Reduction> Planned,
                                            const llvm::DominatorTree &Dominators);

/// Whether \p Second takes its fallback in just the waves and lanes in which \p First has taken its own.
bool fallBackTogether(const ReductionGroup &First, const ReductionGroup &Second,
                      RuleContext &Context);

} // namespace wavefold
