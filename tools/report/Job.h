// Builds one file for one GPU, without and with the plugin.
#pragma once

#include "tools/report/Comparison.h"
#include "tools/report/Messages.h"
#include "llvm/Support/Error.h"

namespace wavefold::report {

struct Outcome {
  std::vector<Comparison> Functions;
  std::vector<Message> Messages;
};

struct Job {
  std::string Directory, File, Target;
  /// The user's flags, less those that choose inputs, outputs and GPUs, or load wavefold.
  std::vector<std::string> Flags;

  bool isOptimised() const;
  /// Adds each file that a compile includes to \p Headers, even if that compile fails.
  llvm::Expected<Outcome> run(llvm::StringRef Clang, std::vector<std::string> &Headers) const;
};

} // namespace wavefold::report
