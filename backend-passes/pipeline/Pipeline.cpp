#include "backend-passes/pipeline/Pipeline.h"

#include "backend-passes/Fusion.h"
#include "backend-passes/Rewritten.h"
#include "backend-passes/pipeline/PassGuards.h"
#include "backend-passes/pipeline/Stages.h"
#include "backend-passes/pipeline/TidyUp.h"
#include "backend-passes/waves/ShapeGuess.h"
#include "lowering/Annotations.h"
#include "lowering/CalleeFacts.h"
#include "lowering/Compat.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace wavefold {
namespace {

PreservedAnalyses preservedUnless(bool Changed) {
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct FactsPass : compat::RequiredPass<FactsPass> {
  bool (*Update)(Module &);
  explicit FactsPass(bool (*Update)(Module &)) : Update(Update) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) { return preservedUnless(Update(M)); }
};

struct StagePass : compat::RequiredPass<StagePass> {
  Stage When;
  bool TidiesUp;
  explicit StagePass(Stage When, bool TidiesUp = false) : When(When), TidiesUp(TidiesUp) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Target *GPU = Target::ofAnyGeneration(F);
    bool Changed = GPU && runStage(When, F, *GPU, &Analyses);
    // A function that no rule touched stays as it is.
    if (Changed && TidiesUp && !F.hasOptNone())
      tidyUp(F, Analyses);
    return preservedUnless(Changed);
  }
};

/// The stages from CatchUp to Final.
struct LastPass : compat::RequiredPass<LastPass> {
  OptimizationLevel Level;
  explicit LastPass(OptimizationLevel Level) : Level(Level) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &ModuleAnalyses) {
    auto &Analyses = ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    bool Optimises = Level != OptimizationLevel::O0, Changed = false;
    auto Finish = [&](Function &F, bool HasNewShape) {
      const Target *GPU = F.isDeclaration() ? nullptr : Target::ofAnyGeneration(F);
      Changed |= GPU && Optimises && runLateRules(F, *GPU, Analyses, HasNewShape);
      Changed |= GPU && runStage(Final, F, *GPU, &Analyses);
    };
    // These go last, as their trial needs what they call in its final form.
    SmallVector<Function *> Guessed;
    for (Function &F : M)
      if (Optimises && hasShapeToGuess(F))
        Guessed.push_back(&F);
      else
        Finish(F, /*HasNewShape=*/false);
    testGuessedShapes(Guessed, Analyses, Level, Finish);
    return preservedUnless(Changed || !Guessed.empty());
  }
};

/// LLVM runs GlobalDCE after LastPass, except in the linker.
struct DeadCalleesPass : compat::RequiredPass<DeadCalleesPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return Triple(M.getTargetTriple()).isAMDGCN() ? GlobalDCEPass().run(M, Analyses)
                                                  : PreservedAnalyses::all();
  }
};

struct SingleRulePass : compat::RequiredPass<SingleRulePass> {
  Step Chosen;
  explicit SingleRulePass(const Step &Chosen) : Chosen(Chosen) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Target *GPU = Target::ofAnyGeneration(F);
    FusionGuard Fusion(F, Analyses);
    bool Changed = GPU && runStep(Chosen, F, *GPU, &Analyses);
    Fusion.release(Changed);
    if (Changed)
      demandShields(F);
    return preservedUnless(Changed);
  }
};

/// Under -save-temps, the linker may be the first to optimise.
bool stopWaitingForLinker(Module &M) {
  for (Function &F : M)
    F.removeFnAttr(LinkTimeAttribute);
  return false;
}

void addStage(ModulePassManager &Passes, Stage When, bool TidiesUp = false) {
  Passes.addPass(createModuleToFunctionPassAdaptor(StagePass(When, TidiesUp)));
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
  Passes.addPass(LastPass(Level));
};

void addLastInLinker(ModulePassManager &Passes, OptimizationLevel Level) {
  bool Optimises = Level != OptimizationLevel::O0;
  Passes.addPass(FactsPass(propagateToCallees));
  addStage(Passes, BeforeAttributor, /*TidiesUp=*/Optimises);
  Passes.addPass(LastPass(Level));
  if (Optimises)
    Passes.addPass(DeadCalleesPass());
}

bool parseRuleName(StringRef Name, FunctionPassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (!Name.consume_front("wavefold-"))
    return false;
  const RuleInfo *Named = findRule(Name);
  if (!Named)
    return false;
  SmallVector<RuleFunction> Added;
  for (const Step &S : allSteps())
    if (S.Id == Named->Id && !is_contained(Added, S.Run)) {
      Added.push_back(S.Run);
      Passes.addPass(SingleRulePass(S));
    }
  // The callback has no way to return an error, and `false` would call the name unknown.
  if (Added.empty())
    report_fatal_error("wavefold: -passes cannot run " + Name +
                           ", which needs the code generator. Run opt with -O3, and then llc with "
                           "-load=wavefold-llvm-" +
                           Twine(LLVM_VERSION_MAJOR) + ".so",
                       /*gen_crash_diag=*/false);
  return true;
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
      [](ModulePassManager &Passes, OptimizationLevel) {
        addStage(Passes, Link);
        Passes.addPass(FactsPass(stopWaitingForLinker));
      });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(addLastInLinker);

  if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
    guardPasses(*Callbacks);
  Builder.registerPipelineParsingCallback(parseRuleName);
}

} // namespace wavefold
