#include "backend-passes/pipeline/TidyUp.h"

#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace wavefold {

/// SimplifyCFG would do more, and undo the control flow that rules have chosen.
static bool foldDecidedBranches(Function &F) {
  bool Changed = false;
  for (BasicBlock &Block : F)
    if (Instruction *End = Block.getTerminator();
        End->getNumSuccessors() > 1 && isa<ConstantInt>(End->getOperand(0)))
      Changed |= ConstantFoldTerminator(&Block);
  if (Changed)
    EliminateUnreachableBlocks(F);
  return Changed;
}

void tidyUp(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(ADCEPass());
  Passes.run(F, Analyses);
  while (foldDecidedBranches(F)) {
    Analyses.invalidate(F, PreservedAnalyses::none());
    Passes.run(F, Analyses);
  }
}

} // namespace wavefold
