// Finds a file's kernels and launches, and the block shape of each launch.
#pragma once

#include "clang-plugin/TargetSpecificText.h"
#include "lowering/BlockShape.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"

namespace wavefold {

struct Launch {
  const clang::Expr *Call;
  /// Null in the initialiser of a global.
  const clang::FunctionDecl *Caller;
  /// Why the host may launch otherwise than this compile sees, or nothing.
  llvm::StringRef Doubt;
  /// What is certain in every compile of the file.
  BlockShape Shape;

  clang::SourceLocation where() const { return Call->getBeginLoc(); }
};

struct KernelUses {
  llvm::SmallVector<Launch, 1> Launches;
  /// A use that is no launch, through which the kernel could be launched with any shape.
  clang::SourceLocation Escape;
};

struct LaunchSites {
  /// The functions with an `annotate` attribute, template instantiations included.
  llvm::SmallVector<clang::FunctionDecl *> Annotated;
  /// By canonical declaration.
  llvm::MapVector<const clang::FunctionDecl *, KernelUses> Kernels;

  static LaunchSites find(clang::ASTContext &Context, const TargetSpecificText &Specific,
                          bool InSystemHeadersToo);
};

} // namespace wavefold
