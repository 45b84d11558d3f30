// shape-guess: body --> if (the launch has the guessed shape) body for that shape else body.
#pragma once

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace wavefold {

/// Whether \p F is a kernel with a guess to test now.
bool hasShapeToGuess(const llvm::Function &F);

/// The stages of PassOrder.def that each body goes through.
struct BodyStages {
  /// Runs the stage BeforeAttributor, and returns whether the function changed.
  llvm::function_ref<bool(llvm::Function &)> ApplyShape;
  /// Runs the stages Late and Final.
  llvm::function_ref<void(llvm::Function &)> Finish;
};

/// Brings such kernels to their final form.
void testGuessedShapes(llvm::ArrayRef<llvm::Function *> Kernels,
                       llvm::FunctionAnalysisManager &Analyses, llvm::OptimizationLevel Level,
                       BodyStages Stages);

} // namespace wavefold
