// Whether control reaches a launch.
#pragma once

#include "clang-plugin/shapes/LaunchSites.h"

namespace wavefold {

enum class Reached { Never, Sometimes, Always };

class LaunchPaths {
public:
  /// In a call of the function that holds the launch. It follows conditions that are constant.
  Reached howOftenReached(const Launch &L);

private:
  /// The calls that control reaches. Nothing for a function that Clang makes no graph of.
  using Calls = std::optional<llvm::DenseMap<const clang::Stmt *, Reached>>;
  static Calls callsIn(const clang::FunctionDecl &Function);

  llvm::DenseMap<const clang::FunctionDecl *, Calls> ByFunction;
};

} // namespace wavefold
