// Marks the side of a branch that stands for stock's code, and that the usual launch skips.
#pragma once

#include "isa/AssemblyTags.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace wavefold {

/// The report and the trial count apart the builder's block, and all that only it leads to.
inline void markColdSide(llvm::IRBuilderBase &Builder) {
  llvm::CallInst *Tag = Builder.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
                           FallbackTag, "", /*hasSideEffects=*/true));
  // It stays only because it is not known to return.
  Tag->setDoesNotAccessMemory();
  Tag->setDoesNotThrow();
  Tag->setConvergent();
}

} // namespace wavefold
