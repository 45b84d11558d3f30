// Runs the steps on IR that PassOrder.def lists.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

/// PassOrder.def says when each runs. CodeGen has no analyses.
enum Stage { Start, Link, Inlined, BeforeAttributor, CatchUp, Late, Final, CodeGen };

struct Step {
  Stage When;
  Rule Id;
  RuleFunction Run;
};

llvm::ArrayRef<Step> allSteps();

/// Runs the step if its rule may run in \p F. Both return whether the function changed.
bool runStep(const Step &S, llvm::Function &F, const Target &GPU,
             llvm::FunctionAnalysisManager *Analyses);
bool runStage(Stage When, llvm::Function &F, const Target &GPU,
              llvm::FunctionAnalysisManager *Analyses);

/// Runs the stages CatchUp and Late, and tidies up. \p HasNewShape if no earlier stage saw the shape.
bool runLateRules(llvm::Function &F, const Target &GPU, llvm::FunctionAnalysisManager &Analyses,
                  bool HasNewShape);

} // namespace wavefold
