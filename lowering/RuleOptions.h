// The options that change the generated code. Each is given as -fplugin-arg-wavefold-OPTION.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace wavefold {

llvm::Error badOption(const llvm::Twine &Problem);

struct RuleOptions {
  bool ChecksOnly = false;
  bool ReorderFloats = false;
  bool InferShapes = false;
  std::set<std::string> DisabledRules;

  llvm::Error take(llvm::StringRef Argument);
  llvm::Error disable(llvm::StringRef Name);

  /// The function attributes that carry these options into the IR, each as NAME or NAME=VALUE.
  std::vector<std::string> attributes() const;
};

} // namespace wavefold
