// The plugin's -fplugin-arg-wavefold-OPTION arguments.
#pragma once

#include "clang-plugin/checks/Check.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>

namespace wavefold {

struct Options {
  bool Help = false;
  bool ChecksOnly = false;
  bool ReorderFloats = false;
  bool InferShapes = false;
  std::set<std::string> DisabledRules;
  CheckSet Checks = checksNamed("bugs");
  /// The one GPU whose pass runs the checks; empty for all.
  std::string CheckedGpu;
  /// Where to write the types of kernels' parameters; empty for nowhere.
  std::string SignatureFile;

  static llvm::Expected<Options> parse(llvm::ArrayRef<std::string> Arguments);
  static void printHelp(llvm::raw_ostream &Out);

  /// The value of the function attribute that carries these options into the IR.
  std::string disableList() const;
};

} // namespace wavefold
