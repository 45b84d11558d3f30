#include "backend-passes/pipeline/CodeGenHooks.h"

#include "backend-passes/common/Rewritten.h"
#include "backend-passes/pipeline/Stages.h"
#include "lowering/Compat.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/TargetMachine.h"
#if WAVEFOLD_HAS_PASS_CONFIG_CALLBACK
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#endif
#include <bitset>

using namespace llvm;

namespace wavefold {
namespace {

bool allHooksAreScheduled(const TargetMachine &Machine);

template <Stage When> struct IRStagePass : FunctionPass {
  static inline char ID;
  IRStagePass() : FunctionPass(ID) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    if (When == Stage::CodeGen)
      Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    auto *Config = getAnalysisIfAvailable<TargetPassConfig>();
    const TargetMachine *Machine = Config ? &Config->template getTM<TargetMachine>() : nullptr;
    const Target *GPU = Target::ofAnyGeneration(F, Machine);
    if (!GPU)
      return false;
    FunctionAnalysisManager Analyses;
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return CycleAnalysis(); });
    Analyses.registerPass([] { return UniformityInfoAnalysis(); });
    Analyses.registerPass(
        [&] { return Machine ? Machine->getTargetIRAnalysis() : TargetIRAnalysis(); });
    bool IsFirst = When == Stage::CodeGen && Machine;
    bool Changed = IsFirst && noteSelector(F, Machine->Options.EnableGlobalISel);
    Changed |= IsFirst && allHooksAreScheduled(*Machine) && withdrawDemand(F);
    Changed |= runStage(When, F, *GPU, &Analyses);
    if (compat::GlobalISelMistypesExec && IsFirst && Machine->Options.EnableGlobalISel)
      Changed |= runStage(Stage::ForGlobalISel, F, *GPU, &Analyses);
    return Changed;
  }
};

template <Stage When> struct MachineStagePass : MachineFunctionPass {
  static inline char ID;
  MachineStagePass() : MachineFunctionPass(ID) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    if (When != Stage::Fallbacks)
      Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const Target *GPU = Target::of(MF.getFunction(), &MF.getTarget());
    return GPU && runStage(When, MF, *GPU);
  }
};

template <Stage When> Pass *createStagePass() {
  return new std::conditional_t<(When < stage::FirstOnMachineCode), IRStagePass<When>,
                                MachineStagePass<When>>();
}

/// When LLVM runs a pass.
enum Presence { Always, Optimising, Sometimes };

struct Hook {
  StringLiteral Name;
  Pass *(*Create)();
  StringLiteral Anchor;
  Presence AnchorRuns;
  bool PrecedesAnchor;
};

constexpr Hook Hooks[] = {
#define WAVEFOLD_PASS(When, Name, Anchor, AnchorRuns)                                              \
  {Name, createStagePass<Stage::When>, Anchor, AnchorRuns,                                         \
   Stage::When == stage::FirstOnMachineCode},
#include "backend-passes/PassOrder.def"
};
static_assert(Hooks[0].Create == createStagePass<Stage::CodeGen>,
              "the code below treats the first apart");
constexpr auto HookIndices = std::make_index_sequence<std::size(Hooks)>();

/// The hooks in the code generator that this thread built last, which is the one that it runs.
thread_local std::bitset<std::size(Hooks)> Scheduled;

template <size_t Index> Pass *createScheduled() {
  if (Index == 0)
    Scheduled.reset();
  Scheduled.set(Index);
  return Hooks[Index].Create();
}

const PassInfo *findPass(StringRef Name) {
  return PassRegistry::getPassRegistry()->getPassInfo(Name);
}

bool allHooksAreScheduled(const TargetMachine &Machine) {
  bool Optimises = Machine.getOptLevel() != CodeGenOptLevel::None;
  for (auto [Index, H] : enumerate(Hooks))
    // Where LLVM lacks the anchor altogether, the rules that need the hook are off.
    if (!Scheduled[Index] &&
        (H.AnchorRuns == Always || (H.AnchorRuns == Optimising && Optimises)) && findPass(H.Anchor))
      return false;
  return true;
}

template <size_t Index> void registerHook() {
  const Hook &H = Hooks[Index];
  const void *Id = std::unique_ptr<Pass>(H.Create())->getPassID();
  PassRegistry::getPassRegistry()->registerPass(
      *new PassInfo(H.Name, H.Name, Id, createScheduled<Index>, /*isCFGOnly=*/false,
                    /*is_analysis=*/false),
      /*ShouldFree=*/true);
}

template <size_t... Index> void registerHooks(std::index_sequence<Index...>) {
  (registerHook<Index>(), ...);
}

#if WAVEFOLD_HAS_PASS_CONFIG_CALLBACK

void attachHooks() {
  static RegisterTargetPassConfigCallback Callback(
      [](TargetMachine &Machine, PassManagerBase &Passes, TargetPassConfig *Config) {
        if (!Machine.getTargetTriple().isAMDGCN())
          return;
        Passes.add(createScheduled<0>());
        for (const Hook &H : drop_begin(Hooks))
          if (const PassInfo *Anchor = findPass(H.Anchor)) {
            AnalysisID First = Anchor->getTypeInfo(), Second = findPass(H.Name)->getTypeInfo();
            if (H.PrecedesAnchor) {
              Config->substitutePass(First, Second);
              std::swap(First, Second);
            }
            Config->insertPass(First, Second);
          }
      });
}

#else

/// Older LLVMs have no callback. There, the registry is made to construct this in place of the
/// anchor, and scheduling it schedules the real anchor and our pass.
template <size_t Index> struct StandIn : FunctionPass {
  static inline PassInfo::NormalCtor_t CreateAnchor;
  static const PassInfo *anchor() { return findPass(Hooks[Index].Anchor); }

  // Sharing the anchor's ID keeps -stop-after and -start-before working.
  StandIn() : FunctionPass(*static_cast<char *>(const_cast<void *>(anchor()->getTypeInfo()))) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
  bool runOnFunction(Function &) override { return false; }

  void preparePassManager(PMStack &Stack) override {
    PMTopLevelManager *Manager = Stack.top()->getTopLevelManager();
    // Each is created only when its turn comes: the anchor may stand in for the first hook.
    PassInfo::NormalCtor_t First = CreateAnchor, Second = createScheduled<Index>;
    if (Hooks[Index].PrecedesAnchor)
      std::swap(First, Second);
    Manager->schedulePass(First());
    Manager->schedulePass(Second());
  }

  static void attach() {
    auto *Anchor = const_cast<PassInfo *>(anchor());
    if (!Anchor)
      return;
    CreateAnchor = Anchor->getNormalCtor();
    Anchor->setNormalCtor([]() -> Pass * { return new StandIn(); });
  }
};

template <size_t... Index> void attachStandIns(std::index_sequence<Index...>) {
  (StandIn<Index>::attach(), ...);
}

void attachHooks() {
  // Clang registers the target-independent anchors only when it starts to generate code.
  initializeCodeGen(*PassRegistry::getPassRegistry());
  attachStandIns(HookIndices);
}

#endif

} // namespace

void installCodeGenHooks() {
  if (findPass(Hooks[0].Name))
    return;
  registerHooks(HookIndices);
  attachHooks();
}

} // namespace wavefold
