// Evaluates a launch's dim3 as far as it is constant, through local variables that never change.
#pragma once

#include "clang-plugin/shapes/LaunchSites.h"
#include "clang-plugin/source/TargetSpecificText.h"
#include "lowering/BlockShape.h"

namespace wavefold {

/// A size is unknown where it rests on a constant that \p Doubts accepts.
BlockShape evaluateShape(const Launch &L, const LaunchSites &Sites, clang::ASTContext &Context,
                         llvm::function_ref<bool(const clang::Expr &)> Doubts);

/// For a GPU's compile, which doubts the constants that depend on the target. It is the host that
/// launches, so the result may still be wrong.
BlockShape likelyShape(const Launch &L, const LaunchSites &Sites, clang::ASTContext &Context,
                       const TargetSpecificText &Specific);

} // namespace wavefold
