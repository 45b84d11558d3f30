// The plugin's -fplugin-arg-wavefold-OPTION arguments.
#pragma once

#include "clang-plugin/checks/Check.h"
#include "lowering/RuleOptions.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold {

struct Options : RuleOptions {
  bool Help = false;
  CheckSet Checks = checksNamed("bugs");
  /// The one GPU whose pass runs the checks; empty for all.
  std::string CheckedGpu;
  /// Where to write the types of kernels' parameters; empty for nowhere.
  std::string SignatureFile;

  static llvm::Expected<Options> parse(llvm::ArrayRef<std::string> Arguments);
  static void printHelp(llvm::raw_ostream &Out);
};

} // namespace wavefold
