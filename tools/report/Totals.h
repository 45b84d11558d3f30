// What the plugin did to all the functions together.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::report {

struct Totals {
  /// Has the target, and the sums of InstructionCounts.
  Comparison Sum;
  unsigned Functions = 0, Changed = 0, Regressed = 0;
};

/// In the order in which the GPUs first appear.
std::vector<Totals> totalsByTarget(llvm::ArrayRef<Comparison> Results);

struct Refusal {
  llvm::StringRef Text;
  /// How many functions have the remark, on any GPU.
  size_t Functions;
};

/// The few reasons for leaving code alone that most functions have.
std::vector<Refusal> commonestRefusals(llvm::ArrayRef<Comparison> Results);

} // namespace wavefold::report
