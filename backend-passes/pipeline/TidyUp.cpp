#include "backend-passes/pipeline/TidyUp.h"

#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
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
  if (!Changed)
    return false;
  EliminateUnreachableBlocks(F);
  // The code generator would, and FusionGuard must see the blocks that it will have.
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  return true;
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

void drawConclusions(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Passes;
  Passes.addPass(InstCombinePass());
  Passes.addPass(CorrelatedValuePropagationPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopDeletionPass()));
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(LoopUnrollPass(LoopUnrollOptions(/*OptLevel=*/2)
                                    .setPartial(false)
                                    .setRuntime(false)
                                    .setPeeling(false)
                                    .setUpperBound(false)));
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  Passes.run(F, Analyses);
}

} // namespace wavefold
