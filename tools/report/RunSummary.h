// The words and sums in which the text and the page give the verdicts of --run.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::report {

struct ExecutedCount {
  llvm::StringLiteral Key, Heading;
  uint64_t (*Of)(const executor::Counts &);
};
llvm::ArrayRef<ExecutedCount> executedCounts();

/// The verdict and its reason, and then a line for each other thing that is known.
std::vector<std::string> describeRun(const run::Verdict &Run);

/// A table with its headings, and a row for each GPU that has a changed kernel.
std::vector<std::vector<std::string>> runTotals(llvm::ArrayRef<Comparison> Results);

} // namespace wavefold::report
