// Which functions a reader should see first.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::report {

/// One function of one file, on each GPU.
using Function = llvm::SmallVector<const Comparison *>;

/// How many functions a report shows in detail by default.
inline constexpr size_t DetailedFunctions = 10;

/// In the order of the files and their listings.
std::vector<Function> groupByFunction(llvm::ArrayRef<Comparison> Results);

/// The largest change in cost comes first. What lies in an innermost loop counts twice.
void sortByChange(std::vector<Function> &Functions);

/// Up to DetailedFunctions that changed, sorted. Every template has its turn before any gets a
/// second, as its instances tend to change alike.
std::vector<Function> changedMost(std::vector<Function> Functions);

} // namespace wavefold::report
