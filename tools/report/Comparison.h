// One function, for one GPU, built without and with the plugin.
#pragma once

#include "tools/report/FunctionCode.h"
#include "tools/report/run/Verdict.h"

namespace wavefold::report {

struct Remark {
  std::string File;
  unsigned Line;
  bool Rewritten;
  /// Starts with the rule's name.
  std::string Text;
  unsigned Count = 1;

  /// "FILE:LINE: rewritten: TEXT (2 times)".
  std::string str() const;
};

struct Regression {
  llvm::StringLiteral Name;
  std::string Detail;
};

struct Comparison {
  std::string File, Target, Symbol;
  FunctionCode Stock, Ours;
  std::vector<Remark> Remarks;
  /// These are set for a kernel under --run, which runs it if it or a function that it calls changed.
  bool NeedsRun = false;
  std::optional<run::Verdict> Run = std::nullopt;

  std::string name() const;
  /// The name, with "..." for its parameters if it is long.
  std::string title() const;
  /// The name without its scope, template arguments and parameters.
  std::string baseName() const;
  /// What the instances of one template share. Empty for any other function.
  std::string templateName() const;
  /// Whether \p Part occurs in the name, the title or the symbol.
  bool isNamed(llvm::StringRef Part) const;

  bool isChanged() const { return Stock.Lines != Ours.Lines; }
  bool differs() const { return Run && Run->Kind == run::Verdict::Differs; }
  bool hasInnerLoops() const;
  /// 0 if either build lacks the figure.
  int64_t growth(Metric Which, Scope In = &FunctionCode::Whole) const;
  /// "26 -> 6", or "26" where nothing changed.
  std::string change(Metric Which, Scope In = &FunctionCode::Whole,
                     llvm::StringRef Arrow = " -> ") const;
  /// "-76.9%", or empty where nothing changed.
  std::string percent(Metric Which, Scope In = &FunctionCode::Whole) const;

  /// What makes it dearer: by the cycles that were executed if it ran, and else by its assembly.
  std::vector<Regression> regressions() const;
  bool isRegressed() const { return !regressions().empty(); }
  /// "lower occupancy (8 -> 7), more scratch (0 -> 16)".
  std::string describeRegressions() const;
};

} // namespace wavefold::report
