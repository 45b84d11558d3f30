// What wavefold-rewrite prints and writes.
#pragma once

#include "tools/rewrite/Scan.h"

namespace wavefold {

/// \p Edits are in order and do not overlap.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<TextEdit> Edits);

/// Relative to the working directory, if the file is below it.
std::string displayName(llvm::StringRef Path);

/// A unified diff, for `patch -p1` or `git apply`.
void printDiff(llvm::raw_ostream &Out, llvm::StringRef Path, llvm::StringRef Text,
               llvm::ArrayRef<TextEdit> Edits);

void printWarnings(llvm::raw_ostream &Out, llvm::StringRef Path, const SourceFile &File);

/// As YAML for clang-apply-replacements.
llvm::Error exportEdits(llvm::StringRef YamlPath,
                        const std::map<std::string, std::vector<TextEdit>> &EditsByPath);

} // namespace wavefold
