// Evaluates a launch's dim3 as far as it is constant, through local variables that never change.
#pragma once

#include "clang-plugin/TargetSpecificText.h"
#include "lowering/BlockShape.h"
#include "clang/AST/Expr.h"

namespace wavefold {

struct LaunchFacts {
  const TargetSpecificText &Specific;
  /// The variables that the file may change.
  llvm::DenseSet<const clang::VarDecl *> Modified = {};
  /// Whether another compile of the file may instantiate its templates with other arguments.
  bool TemplatesVary = false;
};

/// What is certain of \p Block in every compile of the file.
BlockShape evaluateShape(const clang::Expr &Block, const LaunchFacts &Facts,
                         clang::ASTContext &Context);

} // namespace wavefold
