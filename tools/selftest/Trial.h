// Builds one sample for one GPU in one mode, and runs it.
#pragma once

#include "tools/selftest/Sample.h"

namespace wavefold::selftest {

struct Installation {
  std::string Clang, Prefix;

  std::string samples() const { return Prefix + "/share/wavefold/selftest"; }
  std::string configFlag() const;
};

struct Trial {
  std::string Name, Path, Gpu;
  bool AtLinkTime;
  /// Whether it shows a rule, which must then report a rewrite.
  bool MustFire;

  llvm::Error run(const Installation &With, const Sample &Kernel) const;
};

/// What the program prints. After a failure, the error holds that and the command.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> Command);

} // namespace wavefold::selftest
