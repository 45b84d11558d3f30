// Follows a constant back to its sources, to see whether the host and a GPU may disagree about it.
#pragma once

#include "clang-plugin/source/TargetSpecificText.h"
#include "clang/AST/Expr.h"

namespace wavefold {

/// Whether \p Sought accepts a part of \p Value, or of the definition of something that it names.
bool restsOn(const clang::Expr *Value, llvm::function_ref<bool(const clang::Stmt &)> Sought);

/// Whether another compile of this file may give \p Value another value. It cannot see
/// through a template's argument to where that was written.
bool dependsOnTarget(const clang::Expr *Value, const TargetSpecificText &Text);

/// Whether that may hold for the size of \p Type, by the bounds of the arrays in it.
bool sizeDependsOnTarget(clang::QualType Type, const TargetSpecificText &Text);

} // namespace wavefold
