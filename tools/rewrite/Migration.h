// The warnings and edits for a whole project.
#pragma once

#include "tools/rewrite/Scan.h"
#include "llvm/Support/Regex.h"

namespace wavefold {

struct Migration {
  struct Settings {
    CheckSet Checks;
    /// The headers to warn about and edit.
    llvm::Regex Headers;
    /// 0 for one thread a core.
    unsigned Jobs;
    bool ShowsProgress;
  };

  /// By real path. A warning keeps its edits only if they are among Edits.
  std::map<std::string, SourceFile> Files;
  /// In order. With all of them applied, every unit parses that did before, or that is edited.
  std::map<std::string, std::vector<TextEdit>> Edits;
  /// Every file that was read.
  std::vector<std::string> Inputs;
  /// Whether a unit did not parse, before or after its edits.
  bool Failed = false;

  /// It prints progress and Clang's errors, and writes no file.
  static Migration plan(llvm::ArrayRef<clang::tooling::CompileCommand> Units,
                        const Settings &Chosen);
};

} // namespace wavefold
