// The checks' names, and a user's choice among them.
#pragma once

#include "llvm/ADT/Twine.h"
#include <set>

namespace wavefold {

enum class Check {
#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) Identifier,
#include "clang-plugin/checks/Checks.def"
};

enum class CheckGroup { Bugs, Legacy };

struct CheckInfo {
  Check Id;
  llvm::StringLiteral Name;
  CheckGroup Group;
  llvm::StringLiteral Summary;

  /// The name in diagnostics and in NOLINT comments.
  std::string tag() const { return ("wavefold-" + Name).str(); }
};

using CheckSet = std::set<Check>;

const CheckInfo &infoOf(Check Id);

/// The check of that name or tag, or the group "bugs" or "legacy". Empty for any other name.
CheckSet checksNamed(llvm::StringRef Name);

void printChecks(llvm::raw_ostream &Out);

} // namespace wavefold
