// The constants from which host code computes its launches and allocations.
#pragma once

#include "clang-plugin/analysis/Values.h"

namespace wavefold {

struct HostSize {
  /// It is part of no larger constant.
  const clang::Expr *Constant;
  uint64_t Value;
  /// The launch or allocation, its operand that the constant flows into, and their function.
  const clang::Expr *User, *Argument;
  const Body *In;
  /// "launch" or "allocation".
  llvm::StringRef Purpose;
};

void forEachHostSize(const CodeIndex &Index, const Values &Facts,
                     llvm::function_ref<void(const HostSize &)> Visit);

} // namespace wavefold
