// shape-guess: body --> if (the launch has the guessed shape) body for that shape else body.
#pragma once

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace wavefold {

/// Whether \p F is a kernel with a guess to test now.
bool hasShapeToGuess(const llvm::Function &F);

/// Brings such kernels to their final form. \p Finish runs the last stages on a function.
void testGuessedShapes(llvm::ArrayRef<llvm::Function *> Kernels,
                       llvm::FunctionAnalysisManager &Analyses, llvm::OptimizationLevel Level,
                       llvm::function_ref<void(llvm::Function &)> Finish);

} // namespace wavefold
