// Builds one file for one GPU, without and with the plugin.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/Support/Error.h"

namespace wavefold::report {

struct Toolchain {
  std::string Clang;
  /// Where wavefold is installed.
  std::string Prefix;
};

struct Job {
  std::string Directory, File, Target;
  /// The user's flags, less those that choose inputs, outputs and GPUs, or load wavefold.
  std::vector<std::string> Flags;

  bool isOptimised() const;
  llvm::Expected<std::vector<Comparison>> run(const Toolchain &Tools) const;
};

} // namespace wavefold::report
