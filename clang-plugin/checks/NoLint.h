// NOLINT, NOLINTNEXTLINE and NOLINTBEGIN ... NOLINTEND, as clang-tidy reads them.
#pragma once

#include "clang/Basic/SourceManager.h"

namespace wavefold {

class NoLint {
public:
  explicit NoLint(const clang::SourceManager &Sources) : Sources(Sources) {}

  /// Whether a comment silences the check \p Tag at \p Where, or in a macro that it comes from.
  bool covers(clang::SourceLocation Where, llvm::StringRef Tag);

private:
  struct Silence {
    unsigned FirstLine, LastLine;
    /// The comma-separated globs in its parentheses.
    llvm::StringRef Checks;
  };
  llvm::ArrayRef<Silence> silencesIn(clang::FileID File);

  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::vector<Silence>> Files;
};

} // namespace wavefold
