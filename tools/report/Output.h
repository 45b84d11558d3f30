// The report's three forms.
#pragma once

#include "tools/report/Comparison.h"
#include "tools/report/Messages.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

namespace wavefold::report {

struct Report {
  std::vector<Comparison> Functions;
  /// Each once, however many GPUs and files repeat it.
  std::set<Message> Warnings, ShapeRemarks;
  /// Why each file and GPU that is missing could not be compared.
  std::vector<std::string> Failures;
  /// The first line of the compiler's --version.
  std::string Compiler;
  /// Whether --run was given.
  bool HasRuns = false;

  std::string versions() const { return "wavefold " WAVEFOLD_VERSION " with " + Compiler; }
};

struct TextOptions {
  bool ShowAll, WithAssembly;
};

void writeText(const Report &Found, TextOptions Options, llvm::raw_ostream &Out);
void writeJson(const Report &Found, llvm::raw_ostream &Out);
/// One page that loads nothing else. Unless \p ShowAll, it has room for only some of the assembly.
void writeHtml(const Report &Found, bool ShowAll, llvm::raw_ostream &Out);

} // namespace wavefold::report
