// One function, for one GPU, built without and with the plugin.
#pragma once

#include "tools/report/Listing.h"

namespace wavefold::report {

struct Remark {
  std::string File;
  unsigned Line;
  bool Rewritten;
  /// Starts with the rule's name.
  std::string Text;
  unsigned Count = 1;
};

struct Comparison {
  std::string File, Target, Symbol;
  FunctionCode Stock, Ours;
  std::vector<Remark> Remarks;

  std::string name() const;
  bool isChanged() const { return Stock.Lines != Ours.Lines; }
  /// What got worse, or nothing.
  std::vector<llvm::StringRef> regressions() const;
  /// "26 -> 6", or "26" where nothing changed.
  std::string change(Metric Which, llvm::StringRef Arrow) const;
};

} // namespace wavefold::report
