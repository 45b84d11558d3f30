// Finds a file's kernels and their launches.
#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace wavefold {

struct Launch {
  const clang::Expr *Call;
  /// The dim3 of the block.
  const clang::Expr *Block;
  /// Null in the initialiser of a global.
  const clang::FunctionDecl *Caller;
  /// Whether it lies in an instantiation of a template, if only in a lambda there.
  bool IsInstantiated;

  clang::SourceLocation where() const { return Call->getBeginLoc(); }
};

struct KernelUses {
  /// With <<<>>>.
  llvm::SmallVector<Launch, 1> Launches;
  /// The calls that take the kernel, a grid and a block, as hipLaunchKernel and most helpers do.
  llvm::SmallVector<Launch, 0> LikelyLaunches;
  /// Whether it has a use without <<<>>>, through which it could be launched with any shape.
  bool Escapes = false;
};

struct LaunchSites {
  /// The functions with an `annotate` attribute, template instantiations included.
  llvm::SmallVector<clang::FunctionDecl *> Annotated;
  /// By canonical declaration.
  llvm::MapVector<const clang::FunctionDecl *, KernelUses> Kernels;
  /// The variables that the file may change.
  llvm::DenseSet<const clang::VarDecl *> Modified;

  static LaunchSites find(clang::ASTContext &Context, bool InSystemHeadersToo);
};

} // namespace wavefold
