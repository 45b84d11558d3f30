// Builds one file for one GPU, without and with the plugin.
#pragma once

#include "tools/report/Comparison.h"
#include "llvm/Support/Error.h"

namespace clang::tooling {
struct CompileCommand;
} // namespace clang::tooling

namespace wavefold::report {

bool compiles(const clang::tooling::CompileCommand &Command, llvm::StringRef File);

struct Toolchain {
  std::string Clang;
  /// Where wavefold is installed.
  std::string Prefix;
};

struct Job {
  std::string Directory, File, Target;
  /// The user's flags, less those that choose inputs, outputs and GPUs, or load wavefold.
  std::vector<std::string> Flags;

  /// One job for each of \p Targets or, if there are none, for each GPU that the command names.
  static llvm::Expected<std::vector<Job>> plan(const clang::tooling::CompileCommand &Command,
                                               llvm::ArrayRef<std::string> Targets);

  llvm::Expected<std::vector<Comparison>> run(const Toolchain &Tools) const;
};

} // namespace wavefold::report
