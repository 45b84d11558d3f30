// Copies of a function, in which other versions of it are built and tried.
#pragma once

#include "llvm/IR/PassManager.h"

namespace wavefold {

/// Whether \p F is still valid with its blocks in another function.
bool canMoveBody(const llvm::Function &F);

/// Appends a copy of the blocks of \p From to \p To, which has the same arguments.
void appendBody(const llvm::Function &From, llvm::Function &To);

/// A function at the end of its module, which has no name and which nothing calls.
class Copy {
public:
  /// LLVM generates the same code for it as for \p Original.
  Copy(llvm::Function &Original, llvm::FunctionAnalysisManager &Analyses);
  Copy(const Copy &) = delete;
  Copy &operator=(const Copy &) = delete;
  ~Copy();

  llvm::Function &operator*() const { return F; }
  llvm::Function *operator->() const { return &F; }

  /// Gives \p Original the copy's body and attributes.
  void replace(llvm::Function &Original);

private:
  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;
};

} // namespace wavefold
