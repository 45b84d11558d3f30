// Follows a constant back to its sources, to see whether the host and a GPU may disagree about it.
#pragma once

#include "clang-plugin/TargetSpecificText.h"
#include "clang/AST/Expr.h"

namespace wavefold {

/// Whether another compile of this file may give one of \p Values another value. It cannot see
/// through a template's argument to where that was written.
bool dependsOnTarget(llvm::ArrayRef<const clang::Expr *> Values, const TargetSpecificText &Text);
bool dependsOnTarget(clang::QualType Type, const TargetSpecificText &Text);

/// Whether the name may stand for another definition in another compile.
bool mayNameAnother(const clang::DeclRefExpr &Name, const TargetSpecificText &Text);

bool runsOnGpuOnly(const clang::Decl &D);

} // namespace wavefold
