// The page's table of functions.
#pragma once

#include "tools/report/Output.h"

namespace wavefold::report {

void writeFunctionTable(const Report &Found, bool ShowAll, llvm::raw_ostream &Out);

} // namespace wavefold::report
