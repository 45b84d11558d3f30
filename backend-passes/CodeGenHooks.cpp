#include "backend-passes/CodeGenHooks.h"

#include "backend-passes/Stages.h"
#include "backend-passes/bits/BitRules.h"
#include "backend-passes/machine/MachinePasses.h"
#include "lowering/Compat.h"
#include "lowering/Lowerings.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/TargetMachine.h"
#if WAVEFOLD_HAS_PASS_CONFIG_CALLBACK
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#endif

using namespace llvm;

namespace wavefold {
namespace {

struct CodeGenStagePass : FunctionPass {
  static inline char ID;
  CodeGenStagePass() : FunctionPass(ID) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesCFG(); }

  bool runOnFunction(Function &F) override {
    auto *Config = getAnalysisIfAvailable<TargetPassConfig>();
    const TargetMachine *Machine = Config ? &Config->getTM<TargetMachine>() : nullptr;
    const Target *GPU = Target::of(F, Machine);
    if (!GPU)
      return false;
    bool Changed = runStage(CodeGen, F, *GPU, nullptr);
    if (compat::GlobalISelMistypesExec && Machine && Machine->Options.EnableGlobalISel)
      Changed |= runRule(Rule::ExecMask, compareForExec, F, *GPU, nullptr);
    return Changed;
  }
};

Pass *createCodeGenStagePass() { return new CodeGenStagePass(); }

struct Hook {
  /// The pass's name for `llc -run-pass`.
  StringLiteral Name;
  Pass *(*Create)();
  /// The pass of LLVM's that it follows. The AMDGPU back end must add that one by its ID.
  StringLiteral After;
  /// Whether to run before all of the back end instead, where LLVM offers that.
  bool PrefersFirst = false;
};

constexpr Hook Hooks[] = {
    {"wavefold-lowerings", createCodeGenStagePass, "amdgpu-unify-divergent-exit-nodes", true},
    {"wavefold-lane-shield", createLaneShieldPass, "finalize-isel"},
    {"wavefold-late-lane-shield", createLateLaneShieldPass, "detect-dead-lanes"},
    {"wavefold-scalar-loads", createScalarLoadGuardPass, "detect-dead-lanes"},
    {"wavefold-mask-literals", createMaskLiteralPass, "fixup-statepoint-caller-saved"},
    {"wavefold-dpp-fold", createDppFoldPass, "si-fold-operands"},
    {"wavefold-perm-shield", createPermShieldPass, "amdgpu-unify-divergent-exit-nodes"},
    {"wavefold-sdwa-shield", createSdwaShieldPass, "si-load-store-opt"},
    {"wavefold-sdwa", createSdwaPass, "detect-dead-lanes"},
};

const PassInfo *findPass(StringRef Name) {
  return PassRegistry::getPassRegistry()->getPassInfo(Name);
}

/// Going on without a hook would leave out a correction that other rules rely on.
const PassInfo &anchorOf(const Hook &H) {
  if (const PassInfo *Anchor = findPass(H.After))
    return *Anchor;
  report_fatal_error("wavefold: this LLVM has no pass '" + H.After + "' to run " + H.Name +
                         " after; use a release of LLVM 19 to 22",
                     /*gen_crash_diag=*/false);
}

#if WAVEFOLD_HAS_PASS_CONFIG_CALLBACK

void attachHooks() {
  static RegisterTargetPassConfigCallback Callback(
      [](TargetMachine &Machine, PassManagerBase &Passes, TargetPassConfig *Config) {
        if (!Machine.getTargetTriple().isAMDGCN())
          return;
        for (const Hook &H : Hooks)
          if (H.PrefersFirst)
            Passes.add(H.Create());
          else
            Config->insertPass(anchorOf(H).getTypeInfo(), findPass(H.Name)->getTypeInfo());
      });
}

#else

/// Older LLVMs have no callback. There, the registry is made to construct this in place of the
/// anchor, and scheduling it schedules the real anchor and then our pass.
template <size_t Index> struct StandIn : FunctionPass {
  static inline PassInfo::NormalCtor_t CreateAnchor;
  static const PassInfo *anchor() { return &anchorOf(Hooks[Index]); }

  // Sharing the anchor's ID keeps -stop-after and -start-before working.
  StandIn() : FunctionPass(*static_cast<char *>(const_cast<void *>(anchor()->getTypeInfo()))) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
  bool runOnFunction(Function &) override { return false; }

  void preparePassManager(PMStack &Stack) override {
    PMTopLevelManager *Manager = Stack.top()->getTopLevelManager();
    Manager->schedulePass(CreateAnchor());
    Manager->schedulePass(Hooks[Index].Create());
  }

  static void attach() {
    auto *Anchor = const_cast<PassInfo *>(anchor());
    CreateAnchor = Anchor->getNormalCtor();
    Anchor->setNormalCtor([]() -> Pass * { return new StandIn(); });
  }
};

template <size_t... Index> void attachStandIns(std::index_sequence<Index...>) {
  (StandIn<Index>::attach(), ...);
}

void attachHooks() {
  // Without the AMDGPU back end there is nothing to hook.
  if (!findPass(Hooks[0].After))
    return;
  // Clang registers the target-independent anchors only when it starts to generate code.
  initializeCodeGen(*PassRegistry::getPassRegistry());
  attachStandIns(std::make_index_sequence<std::size(Hooks)>());
}

#endif

} // namespace

void installCodeGenHooks() {
  if (findPass(Hooks[0].Name))
    return;
  for (const Hook &H : Hooks) {
    const void *Id = std::unique_ptr<Pass>(H.Create())->getPassID();
    PassRegistry::getPassRegistry()->registerPass(
        *new PassInfo(H.Name, H.Name, Id, H.Create, /*isCFGOnly=*/false, /*is_analysis=*/false),
        /*ShouldFree=*/true);
  }
  attachHooks();
}

} // namespace wavefold
