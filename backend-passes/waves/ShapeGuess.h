// shape-guess: body --> if (the launch has the guessed shape) body for that shape else body.
#pragma once

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace wavefold {

/// Whether \p F is a kernel with a guess to test now.
bool hasShapeToGuess(const llvm::Function &F);

/// Takes one body through the stages from CatchUp to Final.
using FinishBody = llvm::function_ref<void(llvm::Function &, bool HasNewShape)>;

/// Brings such kernels to their final form.
void testGuessedShapes(llvm::ArrayRef<llvm::Function *> Kernels,
                       llvm::FunctionAnalysisManager &Analyses, llvm::OptimizationLevel Level,
                       FinishBody Finish);

} // namespace wavefold
