// What the plugin did to all the functions together.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::report {

struct Totals {
  /// Has the target, and the sums of Summable.
  Comparison Sum;
  unsigned Functions = 0, Changed = 0, Regressed = 0;

  void add(const Comparison &C);
};

/// In the order in which the GPUs first appear.
std::vector<Totals> totalsByTarget(llvm::ArrayRef<Comparison> Results);
/// For each file and GPU.
std::vector<Totals> totalsByFile(llvm::ArrayRef<Comparison> Results);
/// Headings, and a row for each of those that changed. Empty if the report is on one file.
std::vector<std::vector<std::string>> tableOfFiles(llvm::ArrayRef<Comparison> Results);

struct Refusal {
  llvm::StringRef Text;
  /// How many functions have the remark, on any GPU.
  size_t Functions;
};

/// The few reasons for leaving code alone that most functions have.
std::vector<Refusal> commonestRefusals(llvm::ArrayRef<Comparison> Results);

} // namespace wavefold::report
