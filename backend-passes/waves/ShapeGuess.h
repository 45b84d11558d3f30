// shape-guess: body --> if (the launch has the guessed shape) body for that shape else body.
#pragma once

#include "backend-passes/trial/TrialBuild.h"

namespace wavefold {

/// Whether \p F is a kernel with a guess to test now.
bool hasShapeToGuess(const llvm::Function &F);

/// Brings such kernels to their final form.
void testGuessedShapes(llvm::ArrayRef<llvm::Function *> Kernels, const Workshop &Shop);

} // namespace wavefold
