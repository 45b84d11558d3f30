#include "backend-passes/pipeline/Stages.h"

#include "backend-passes/common/Fusion.h"
#include "backend-passes/common/Rewritten.h"
#include "backend-passes/common/Toolchain.h"
#include "backend-passes/machine/MachineContext.h"
#include "backend-passes/pipeline/TidyUp.h"
#include "lowering/RuleContext.h"

using namespace llvm;

namespace wavefold {

bool runStep(const PipelineStep &S, Function &F, const Target &GPU,
             FunctionAnalysisManager *Analyses) {
  RuleKind Kind = infoOf(S.Id).Kind;
  if ((!GPU.isSupported() && Kind != RuleKind::Essential) || !Toolchain::get().mayRun(S, F) ||
      !runRule(S, S.Does.OnIR, F, GPU, Analyses))
    return false;
  // What runs at -O0 too needs no shield, and after that it is too late to ask for one.
  if (Kind == RuleKind::Optional && (S.When < Stage::Final || S.When == Stage::Atomics))
    noteRewrite(F, S.Id);
  return true;
}

bool runStage(Stage When, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  if (F.hasOptNone() && When == Stage::Inlined)
    return false;
  bool LinkerFollows =
      When != Stage::Start && When <= Stage::Barriers && F.hasFnAttribute(LinkTimeAttribute);
  bool Changed = false;
  for (const PipelineStep &S : stepsOf(When)) {
    // A linker without wavefold must find nothing that needs a shield. Only that one rule needs none,
    // and its loop would not last.
    bool Waits = S.Id == Rule::ReverseLoop
                     ? When == Stage::BeforeAttributor && !F.hasOptNone() && mayFuse(F)
                     : LinkerFollows &&
                           (infoOf(S.Id).Kind == RuleKind::Optional || S.Id == Rule::ShuffleShield);
    Changed |= !Waits && runStep(S, F, GPU, Analyses);
  }
  return Changed;
}

/// What \p When must leave as it is.
[[maybe_unused]] static size_t invariantOf(Stage When, const MachineFunction &MF) {
  size_t Count = When == Stage::Fallbacks ? 0 : MF.getNumBlockIDs();
  for (const MachineBasicBlock &Block : MF)
    if (When == Stage::AfterWaits)
      Count += count_if(Block.instrs(), [](const MachineInstr &MI) {
        return !isAnyOf(MI, {Opcode::Nop, Opcode::WaitForAlu});
      });
  return Count;
}

bool runStage(Stage When, MachineFunction &MF, const Target &GPU) {
#ifndef NDEBUG
  size_t Before = invariantOf(When, MF);
#endif
  bool Changed = false;
  for (const PipelineStep &S : stepsOf(When))
    if (Toolchain::get().mayRun(S, MF.getFunction())) {
      MachineContext Context(S, MF, GPU);
      S.Does.OnMachineCode(Context);
      Changed |= Context.hasChanged();
    }
  assert(invariantOf(When, MF) == Before && "this stage may add no block, or nothing but waits");
  return Changed;
}

static bool addFacts(Function &F, const Target &GPU, FunctionAnalysisManager &Analyses) {
  bool Changed = false, HasNewFacts = false;
  for (const PipelineStep &S : stepsOf(Stage::Facts))
    if (runStep(S, F, GPU, &Analyses)) {
      Changed = true;
      HasNewFacts |= infoOf(S.Id).Kind == RuleKind::Optional;
    }
  if (HasNewFacts)
    drawConclusions(F, Analyses);
  return Changed;
}

bool runBlockRules(Stage When, Function &F, const Target &GPU, FunctionAnalysisManager &Analyses,
                   const TargetMachine *Machine) {
  FusionGuard Fusion(F, Analyses, Machine);
  bool Changed = runStage(When, F, GPU, &Analyses);
  if (Changed) {
    demandShields(F);
    tidyUp(F, Analyses);
  }
  Fusion.release(Changed);
  return Changed;
}

bool runLateRules(Function &F, const Target &GPU, FunctionAnalysisManager &Analyses,
                  const TargetMachine *Machine) {
  if (F.hasOptNone() || F.hasFnAttribute(LinkTimeAttribute))
    return false;
  FusionGuard Fusion(F, Analyses, Machine);
  bool Changed = addFacts(F, GPU, Analyses);
  Changed |= runStage(Stage::Late, F, GPU, &Analyses);
  Changed |= demandShields(F);
  // A function that no rule touched stays as it is.
  if (Changed)
    tidyUp(F, Analyses);
  Fusion.release(Changed);
  return Changed;
}

} // namespace wavefold
