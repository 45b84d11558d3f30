// What LLVM would tidy up after a rule, for the places where nothing of LLVM's follows.
//
// Calls that a rule has made unreachable must go here, so that GlobalDCE can delete their callees.
// If the code generator of LLVM 19 deletes the last call of an internal function, it crashes.
#pragma once

#include "llvm/IR/PassManager.h"

namespace wavefold {

/// Folds constants and repeats, and deletes unused values and the branches that are never taken.
void tidyUp(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Also combines instructions, and deletes and unrolls loops, as new facts such as a block size allow.
void drawConclusions(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace wavefold
