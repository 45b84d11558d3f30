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
  const Installation &With;
  const Sample &Kernel;
  std::string Gpu;
  /// Reference is stock Clang at -O0, where a shuffle from an inactive lane gives 0 in every version.
  enum Modes { Stock, Reference, Default, LinkTime } Mode;
  /// Text that the plugin's remarks must hold.
  std::string Remark = {};

  /// Fails unless the result is right.
  llvm::Error run() const;

private:
  llvm::Expected<executor::CodeObject> compile(std::string &Messages) const;
  llvm::Expected<Words> rightResult() const;
};

/// What the program prints. After a failure, the error holds that and the command.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> Command);

} // namespace wavefold::selftest
