// Puts the matching lines of two listings side by side.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace wavefold::report {

struct AlignedRow {
  /// Either is empty where the other listing has more lines that match nothing.
  llvm::StringRef Left, Right;
  bool Matches;
};

/// Lines match if they differ only in the numbers of their registers and labels, as one rewrite
/// renumbers most of those.
std::vector<AlignedRow> align(llvm::ArrayRef<std::string> Left, llvm::ArrayRef<std::string> Right);

} // namespace wavefold::report
