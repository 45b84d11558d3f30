#include "backend-passes/pipeline/Pipeline.h"

#include "backend-passes/common/Fusion.h"
#include "backend-passes/common/Rewritten.h"
#include "backend-passes/lanes/StockMoves.h"
#include "backend-passes/pipeline/Idleness.h"
#include "backend-passes/pipeline/Stages.h"
#include "backend-passes/pipeline/TidyUp.h"
#include "backend-passes/trial/NeverDearer.h"
#include "backend-passes/waves/ShapeGuess.h"
#include "lowering/Annotations.h"
#include "lowering/CalleeFacts.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "lowering/RuntimeCompile.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace wavefold {

// No hook is given the target machine. An explicit instantiation may name a private member.
TargetMachine *machineOf(PassBuilder &Builder);
template <TargetMachine *PassBuilder::*Member> struct MachineAccess {
  friend TargetMachine *machineOf(PassBuilder &Builder) { return Builder.*Member; }
};
template struct MachineAccess<&PassBuilder::TM>;

namespace {

PreservedAnalyses preservedUnless(bool Changed) {
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct FactsPass : compat::RequiredPass<FactsPass> {
  std::function<bool(Module &)> Update;
  explicit FactsPass(std::function<bool(Module &)> Update) : Update(std::move(Update)) {}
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

/// The stages from Trees to Barriers.
struct LastPass : compat::RequiredPass<LastPass> {
  OptimizationLevel Level;
  TargetMachine *Machine;
  LastPass(OptimizationLevel Level, TargetMachine *Machine) : Level(Level), Machine(Machine) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &ModuleAnalyses) {
    auto &Analyses = ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    bool Optimises = Level != OptimizationLevel::O0, Changed = false;
    auto Finish = [&](Function &F) {
      const Target &GPU = *Target::ofAnyGeneration(F);
      Changed |= Optimises && runLateRules(F, GPU, Analyses, Machine);
      Changed |= runStage(Stage::Final, F, GPU, &Analyses);
    };
    auto Functions = to_vector(make_filter_range(
        make_pointer_range(M), [](Function *F) { return Target::ofAnyGeneration(*F); }));
    if (Optimises)
      Changed |= runApart(Stage::Trees, Functions, Analyses);
    if (Optimises && Machine)
      finishOnTrial(Functions, {Analyses, *Machine, Finish});
    else
      for_each(make_pointee_range(Functions), Finish);
    if (Optimises) {
      Changed |= runApart(Stage::Atomics, Functions, Analyses);
      for (Function *F : Functions)
        Changed |= runStage(Stage::Barriers, *F, *Target::ofAnyGeneration(*F), &Analyses);
    }
    return preservedUnless(Changed);
  }

  static bool hasWorkFor(Stage When, Function &F) {
    return !F.hasOptNone() && any_of(instructions(F), [&](Instruction &I) {
      return When == Stage::Trees ? isa<FenceInst>(I) : isa<AtomicRMWInst>(I);
    });
  }

  /// Runs a stage whose rule has a trial of its own.
  bool runApart(Stage When, ArrayRef<Function *> Functions,
                FunctionAnalysisManager &Analyses) const {
    bool Changed = false;
    auto Run = [&](Function &F) {
      Changed |= runBlockRules(When, F, *Target::ofAnyGeneration(F), Analyses, Machine);
    };
    auto Concerned = make_filter_range(make_pointee_range(Functions),
                                       [&](Function &F) { return hasWorkFor(When, F); });
    if (!Machine) {
      for_each(Concerned, Run);
      return Changed;
    }
    const Workshop Shop = {Analyses, *Machine, Run};
    NeverDearer Check(Shop, stepsOf(When).begin()->Id);
    for (Function &F : Concerned) {
      Check.remember(F);
      Run(F);
      Check.noteFinished(F);
    }
    Check.settle();
    return Changed;
  }

  static void finishOnTrial(ArrayRef<Function *> Functions, const Workshop &Shop) {
    NeverDearer Check(Shop);
    // These go last, as their trial needs what they call in its final form.
    SmallVector<Function *> Guessed;
    for (Function *F : Functions) {
      Check.remember(*F);
      if (hasShapeToGuess(*F)) {
        Guessed.push_back(F);
      } else {
        Shop.Finish(*F);
        Check.noteFinished(*F);
      }
    }
    testGuessedShapes(Guessed, Shop);
    for (Function *Kernel : Guessed)
      Check.noteFinished(*Kernel);
    Check.settle();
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
  const PipelineStep &Chosen;
  explicit SingleRulePass(const PipelineStep &Chosen) : Chosen(Chosen) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Target *GPU = Target::ofAnyGeneration(F);
    FusionGuard Fusion(F, Analyses, /*Machine=*/nullptr);
    bool Changed = GPU && runStep(Chosen, F, *GPU, &Analyses);
    Fusion.release(Changed);
    if (Changed)
      demandShields(F);
    return preservedUnless(Changed);
  }
};

/// The linker calls this too, as under -save-temps it may be the first to optimise.
bool stopWaitingForLinker(Module &M) {
  for (Function &F : M)
    F.removeFnAttr(LinkTimeAttribute);
  return false;
}

void addStage(ModulePassManager &Passes, Stage When, bool TidiesUp = false) {
  Passes.addPass(createModuleToFunctionPassAdaptor(StagePass(When, TidiesUp)));
}

/// The rules see only a function, so it gets what the command line tells the code generator.
FactsPass adoptOptionsOf(const TargetMachine *Machine) {
  return FactsPass([Machine](Module &M) {
    bool Changed = false;
    for (Function &F : M) {
      if (!Machine || !Target::ofAnyGeneration(F))
        continue;
      Changed |= noteSelector(F, compat::willUseGlobalISel(*Machine));
      // IR may name its GPU and not its wave size.
      if (StringRef Features = Machine->getTargetFeatureString();
          !Features.empty() && !F.hasFnAttribute("target-features")) {
        F.addFnAttr("target-features", Features);
        Changed = true;
      }
    }
    return Changed;
  });
}

void addStart(ModulePassManager &Passes, const TargetMachine *Machine) {
  Passes.addPass(adoptOptionsOf(Machine));
  for (auto *Update :
       {removeLinkWarning, readRecordedOptions, warnOfUnknownGpu, readAnnotations, markOwnMoves})
    Passes.addPass(FactsPass(Update));
  addStage(Passes, Stage::Start);
}

void addStartInLinker(ModulePassManager &Passes, OptimizationLevel Level,
                      const TargetMachine *Machine) {
  Passes.addPass(adoptOptionsOf(Machine));
  if (Level != OptimizationLevel::O0)
    Passes.addPass(FactsPass(removeLinkWarning));
  Passes.addPass(FactsPass(readAnnotations));
  Passes.addPass(FactsPass(stopWaitingForLinker));
  addStage(Passes, Stage::Start);
  addStage(Passes, Stage::Link);
}

// The trailing parameters take the LTO phase that LLVM passes from version 20 on.
constexpr auto AddCalleeFacts = [](ModulePassManager &Passes, OptimizationLevel, auto...) {
  Passes.addPass(FactsPass(propagateToCallees));
};

constexpr auto AddBeforeAttributor = [](ModulePassManager &Passes, OptimizationLevel, auto...) {
  // Inlining has removed callers, so more callees may have a shape now.
  Passes.addPass(FactsPass(propagateToCallees));
  addStage(Passes, Stage::BeforeAttributor);
};

void addLast(ModulePassManager &Passes, OptimizationLevel Level, TargetMachine *Machine) {
  Passes.addPass(LastPass(Level, Machine));
  if (Level != OptimizationLevel::O0)
    Passes.addPass(FactsPass(plantLinkWarning));
  Passes.addPass(FactsPass(stopWaitingForLinker));
}

void addLastInLinker(ModulePassManager &Passes, OptimizationLevel Level, TargetMachine *Machine) {
  bool Optimises = Level != OptimizationLevel::O0;
  AddCalleeFacts(Passes, Level);
  addStage(Passes, Stage::BeforeAttributor, /*TidiesUp=*/Optimises);
  addLast(Passes, Level, Machine);
  if (Optimises)
    Passes.addPass(DeadCalleesPass());
}

/// Whether the stage changed \p Unit. The faults of the passes other than InstCombine need shuffles, votes
/// or barriers.
template <class IR> bool runAroundPass(Stage When, const IR &Unit) {
  const Function *F = compat::functionOf(Unit);
  bool IsAtRisk =
      F && !stepsOf(When).empty() &&
      (F->isConvergent() || When & (Stage::BeforeInstCombine | Stage::AfterInstCombine));
  const Target *GPU = IsAtRisk ? Target::of(*F) : nullptr;
  return GPU && runStage(When, const_cast<Function &>(*F), *GPU, nullptr);
}

void guardPasses(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerShouldRunOptionalPassCallback([](StringRef Pass, const auto &Unit) {
    return Pass != "AMDGPUUniformIntrinsicCombinePass" ||
           !runAroundPass(Stage::BeforeVoteFolding, Unit);
  });
  auto Due = std::make_shared<std::optional<Stage>>();
  Callbacks.registerBeforeNonSkippedPassCallback([Due](StringRef Pass, const auto &Unit) {
    if (Pass == "SimplifyCFGPass" && runAroundPass(Stage::BeforeSimplifyCFG, Unit))
      *Due = Stage::AfterSimplifyCFG;
    if (Pass == "InstCombinePass" && runAroundPass(Stage::BeforeInstCombine, Unit))
      *Due = Stage::AfterInstCombine;
  });
  Callbacks.registerAfterPassCallback(
      [Due](StringRef, const auto &Unit, const PreservedAnalyses &) {
        if (std::optional<Stage> After = std::exchange(*Due, std::nullopt))
          runAroundPass(*After, Unit);
      });
}

bool parseRuleName(StringRef Name, FunctionPassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (!Name.consume_front("wavefold-"))
    return false;
  const RuleInfo *Named = findRule(Name);
  if (!Named)
    return false;
  SmallVector<void (*)(RuleContext &)> Added;
  for (const PipelineStep &S : allSteps())
    // A shield may undo in one stage what it did in another.
    if (S.Id == Named->Id && (S.When <= Stage::Barriers || S.When == Stage::CodeGen) &&
        (S.Mends || !is_contained(Added, S.Does.OnIR))) {
      Added.push_back(S.Does.OnIR);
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
  // Clang names the module twice for OpenMP, and a second run would not wait for the linker.
  // The builder keeps this alive, so a later one at the same address is told apart.
  thread_local std::weak_ptr<PassBuilder *> Served;
  if (std::shared_ptr<PassBuilder *> Last = Served.lock(); Last && *Last == &Builder)
    return;
  auto Own = std::make_shared<PassBuilder *>(&Builder);
  Served = Own;
  Builder.registerPipelineStartEPCallback([Own](ModulePassManager &, OptimizationLevel) {});

  TargetMachine *Machine = machineOf(Builder);
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) { addStart(Passes, Machine); });
  // The back end has just made HIP's device functions internal, so all callers are known.
  Builder.registerPipelineEarlySimplificationEPCallback(AddCalleeFacts);
  Builder.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager &Passes, OptimizationLevel L) {
    if (L != OptimizationLevel::O0)
      Passes.addPass(createCGSCCToFunctionPassAdaptor(StagePass(Stage::Inlined)));
  });
  Builder.registerOptimizerEarlyEPCallback(AddBeforeAttributor);
  Builder.registerOptimizerLastEPCallback([=](ModulePassManager &Passes, OptimizationLevel Level,
                                              auto...) { addLast(Passes, Level, Machine); });

  // With -fgpu-rdc, kernels meet the functions of other files only in the linker.
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel Level) {
        addStartInLinker(Passes, Level, Machine);
      });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel Level) {
        addLastInLinker(Passes, Level, Machine);
      });

  if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
    guardPasses(*Callbacks);
  Builder.registerPipelineParsingCallback(parseRuleName);
}

} // namespace wavefold
