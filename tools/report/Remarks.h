// Reads wavefold's remarks from an optimisation record.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace wavefold::report {

/// By function symbol, in source order, with repeats counted.
llvm::Expected<llvm::StringMap<std::vector<Remark>>> parseRemarks(llvm::StringRef Record);

} // namespace wavefold::report
