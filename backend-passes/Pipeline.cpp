#include "backend-passes/Pipeline.h"

#include "backend-passes/Rewritten.h"
#include "backend-passes/Stages.h"
#include "lowering/Annotations.h"
#include "lowering/CalleeFacts.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;

namespace wavefold {
namespace {

PreservedAnalyses preservedUnless(bool Changed) {
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct FactsPass : PassInfoMixin<FactsPass> {
  bool (*Update)(Module &);
  explicit FactsPass(bool (*Update)(Module &)) : Update(Update) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) { return preservedUnless(Update(M)); }
};

struct StagePass : PassInfoMixin<StagePass> {
  Stage When;
  explicit StagePass(Stage When) : When(When) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Target *GPU = Target::ofAnyGeneration(F);
    bool Changed = GPU && runStage(When, F, *GPU, &Analyses);
    // Nothing of LLVM's follows to tidy up. A function that no rule touched stays as it is.
    if (Changed && When == Late) {
      FunctionPassManager CleanUp;
      CleanUp.addPass(EarlyCSEPass());
      CleanUp.addPass(ADCEPass());
      CleanUp.run(F, Analyses);
    }
    return preservedUnless(Changed);
  }
};

struct SingleRulePass : PassInfoMixin<SingleRulePass> {
  Step Chosen;
  explicit SingleRulePass(const Step &Chosen) : Chosen(Chosen) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Target *GPU = Target::ofAnyGeneration(F);
    bool Changed = GPU && runStep(Chosen, F, *GPU, &Analyses);
    if (Changed)
      demandShields(F);
    return preservedUnless(Changed);
  }
};

void addStage(ModulePassManager &Passes, Stage When) {
  Passes.addPass(createModuleToFunctionPassAdaptor(StagePass(When)));
}

// The trailing parameters take the LTO phase that LLVM passes from version 20 on.
constexpr auto AddStart = [](ModulePassManager &Passes, OptimizationLevel, auto...) {
  Passes.addPass(FactsPass(readAnnotations));
  addStage(Passes, Start);
};

constexpr auto AddCalleeFacts = [](ModulePassManager &Passes, OptimizationLevel, auto...) {
  Passes.addPass(FactsPass(propagateToCallees));
};

constexpr auto AddBeforeAttributor = [](ModulePassManager &Passes, OptimizationLevel, auto...) {
  // Inlining has removed callers, so more callees may have a shape now.
  Passes.addPass(FactsPass(propagateToCallees));
  addStage(Passes, BeforeAttributor);
};

constexpr auto AddLast = [](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
  if (Level != OptimizationLevel::O0)
    addStage(Passes, Late);
  addStage(Passes, Final);
};

bool parseRuleName(StringRef Name, FunctionPassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (!Name.consume_front("wavefold-"))
    return false;
  const RuleInfo *Named = findRule(Name);
  for (const Step &S : allSteps())
    if (Named && S.Id == Named->Id)
      Passes.addPass(SingleRulePass(S));
  return Named;
}

} // namespace

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(AddStart);
  // The back end has just made HIP's device functions internal, so all callers are known.
  Builder.registerPipelineEarlySimplificationEPCallback(AddCalleeFacts);
  Builder.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager &Passes, OptimizationLevel L) {
    if (L != OptimizationLevel::O0)
      Passes.addPass(createCGSCCToFunctionPassAdaptor(StagePass(Inlined)));
  });
  Builder.registerOptimizerEarlyEPCallback(AddBeforeAttributor);
  Builder.registerOptimizerLastEPCallback(AddLast);

  // With -fgpu-rdc, kernels meet the functions of other files only in the linker.
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(AddStart);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) { addStage(Passes, Link); });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(AddBeforeAttributor);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(AddLast);

  Builder.registerPipelineParsingCallback(parseRuleName);
}

} // namespace wavefold
