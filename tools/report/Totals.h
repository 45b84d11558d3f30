// What the plugin did to all the functions of one GPU together.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::report {

/// The figures that have a meaningful sum.
inline constexpr Metric InstructionKinds[] = {Vector, Scalar, Lds, Memory};

struct Totals {
  /// Has the target, and the sums of InstructionKinds.
  Comparison Sum;
  unsigned Functions = 0, Changed = 0, Regressed = 0;
};

/// In the order in which the GPUs first appear.
std::vector<Totals> totalsByTarget(llvm::ArrayRef<Comparison> Results);

} // namespace wavefold::report
