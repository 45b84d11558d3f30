// Builds one file for one GPU, without and with the plugin, and compares the builds.
#pragma once

#include "tools/report/Comparison.h"
#include "tools/report/Messages.h"
#include "tools/report/Progress.h"
#include "llvm/Support/Error.h"

namespace wavefold::report {

struct Settings {
  std::string Clang;
  /// Parts of the names of the functions to report on; none for all.
  std::vector<std::string> Kernels;
  /// Set if the kernels are to be run.
  std::optional<uint64_t> Seed;

  bool chooses(const Comparison &C) const {
    return Kernels.empty() ||
           llvm::any_of(Kernels, [&](llvm::StringRef Part) { return C.isNamed(Part); });
  }
};

struct Outcome {
  std::vector<Comparison> Functions;
  std::vector<Message> Messages;
};

struct Job {
  std::string Directory, File, Target;
  /// The user's flags, less those that choose inputs, outputs and GPUs, or load wavefold.
  std::vector<std::string> Flags;
  bool IsOpenMP = false;

  bool isOptimised() const;
  /// A path that the compiler printed, as it opens from where the report runs.
  std::string pathFromHere(const std::string &Path) const;
  /// Adds each file that a compile includes to \p Headers, even if that compile fails.
  llvm::Expected<Outcome> run(const Settings &Chosen, Progress &Status,
                              std::vector<std::string> &Headers) const;
};

} // namespace wavefold::report
