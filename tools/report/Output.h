// The report's three forms.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace wavefold::report {

struct Report {
  std::vector<Comparison> Functions;
  /// Why each file and GPU that is missing could not be compared.
  std::vector<std::string> Failures;
};

void writeText(llvm::ArrayRef<Comparison> Results, bool WithAssembly, llvm::raw_ostream &Out);
void writeJson(const Report &Found, llvm::raw_ostream &Out);
/// One page with no scripts and no links to other files.
void writeHtml(const Report &Found, llvm::raw_ostream &Out);

} // namespace wavefold::report
