// Which rules run when, and in what order.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

enum Stage : unsigned {
  /// Before any optimisation.
  Start = 1 << 0,
  /// Once a function's callees are inlined and before it is simplified. Not at -O0.
  Inlined = 1 << 1,
  /// After all inlining, before the AMDGPU attributor decides which inputs a function needs.
  BeforeAttributor = 1 << 2,
  /// After all of LLVM's optimisations, so that none undoes a rewrite. Not at -O0.
  Late = 1 << 3,
  /// The last thing in the pipeline.
  Final = 1 << 4,
  /// At the start of code generation, for IR that no pipeline of ours has seen. No analyses.
  CodeGen = 1 << 5,
  /// In the linker, after Start and before it inlines. Some files may not have had the plugin.
  Link = 1 << 6,
};

struct Step {
  Rule Id;
  RuleFunction Run;
  unsigned Stages;
};

llvm::ArrayRef<Step> allSteps();

/// Runs the step if its rule may run in \p F. Both return whether the function changed.
bool runStep(const Step &S, llvm::Function &F, const Target &GPU,
             llvm::FunctionAnalysisManager *Analyses);
bool runStage(Stage When, llvm::Function &F, const Target &GPU,
              llvm::FunctionAnalysisManager *Analyses);

} // namespace wavefold
