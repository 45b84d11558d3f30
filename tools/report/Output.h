// The report's three forms.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace wavefold::report {

void writeText(llvm::ArrayRef<Comparison> Results, bool WithAssembly, llvm::raw_ostream &Out);
void writeJson(llvm::ArrayRef<Comparison> Results, llvm::raw_ostream &Out);
/// One page with no scripts and no links to other files.
void writeHtml(llvm::ArrayRef<Comparison> Results, llvm::raw_ostream &Out);

} // namespace wavefold::report
