// Parses one translation unit in all its passes, and runs the checks.
#pragma once

#include "clang-plugin/checks/Check.h"
#include "clang-plugin/checks/EditSet.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace wavefold {

struct Warning {
  std::string Message;
  /// Empty where no edit is safe.
  std::vector<TextEdit> Edits;
  /// Whether it had a safe edit, in a file that is left alone.
  bool IsWithheld = false;
};

struct SourceFile {
  std::string Text;
  /// By offset and check.
  std::map<std::pair<unsigned, Check>, Warning> Warnings;

  /// Where two passes or two translation units want different edits, it keeps neither.
  void add(std::pair<unsigned, Check> Place, const Warning &Found);
};

struct Scan {
  /// Those with warnings, by real path.
  std::map<std::string, SourceFile> Files;
  /// Every file that a pass read, with or without warnings.
  std::map<llvm::sys::fs::UniqueID, std::string> Inputs;
  /// Clang's messages, if the unit does not parse.
  std::string Errors;
  /// Whether those errors are of the two kinds that ROCm 7 brings, which the edits may mend.
  bool MayBeMended = false;
  /// The GPUs that the build does not name, for which the unit parses too.
  std::vector<std::string> AddedGpus;
};

/// Both wave sizes are always tried: a build that lacks one gets a pass for it.
Scan scan(const clang::tooling::CompileCommand &Command, const CheckSet &Chosen);

/// Clang's messages, if a pass that parsed in \p Before fails with these files' new texts.
std::string errorsAfterEdits(const clang::tooling::CompileCommand &Command, const Scan &Before,
                             const std::map<std::string, std::string> &NewTexts);

} // namespace wavefold
