// The assembly on the page, which is most of its size.
#pragma once

#include "tools/report/Ranking.h"
#include "llvm/ADT/DenseMap.h"

namespace wavefold::report {

/// HTML for the two listings of each function, side by side. Unless \p ShowAll, it leaves out long
/// runs of matching lines, unchanged functions, and those for which the page has no more room.
llvm::DenseMap<const Comparison *, std::string> renderAssembly(llvm::ArrayRef<Function> Sorted,
                                                               bool ShowAll);

} // namespace wavefold::report
