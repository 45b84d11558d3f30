// In which lanes a value is ever read. A select or a branch on the lane id discards the others,
// and there the value may be anything.
#pragma once

#include "backend-passes/lanes/LaneTable.h"

namespace wavefold {

struct Demand {
  LaneMask Read = 0;
  /// Lanes in which a select puts 0 in place of the value. If it were 0 there, the select could go.
  LaneMask Zeroed = 0;
};

class LaneDemand {
public:
  LaneDemand(const RuleContext &Context, const LaneTables &Tables);

  Demand of(const llvm::Instruction &I) const;

private:
  LaneMask lanesOnEdge(const llvm::BasicBlock &From, const llvm::BasicBlock &To) const;
  Demand through(const llvm::Use &U) const;
  LaneMask readAcrossLanes(const llvm::Use &U) const;

  const LaneTables &Tables;
  const Target &GPU;
  llvm::DenseMap<const llvm::BasicBlock *, LaneMask> MayRun;
  llvm::DenseMap<const llvm::Instruction *, Demand> Demands;
};

/// Whether \p I gives 0 in a lane where its data operands are 0: the steps that join a value's
/// words again after each was shuffled.
bool keepsZero(const llvm::Instruction &I);

/// The arm of \p Select that it passes on, if the other arm is 0.
const llvm::Use *armBesideZero(const llvm::SelectInst &Select);

} // namespace wavefold
