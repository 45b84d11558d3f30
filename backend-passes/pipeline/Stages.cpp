#include "backend-passes/pipeline/Stages.h"

#include "backend-passes/Fusion.h"
#include "backend-passes/Rewritten.h"
#include "backend-passes/Toolchain.h"
#include "backend-passes/bits/BitRules.h"
#include "backend-passes/lanes/LaneRules.h"
#include "backend-passes/packed/PackedRules.h"
#include "backend-passes/pipeline/TidyUp.h"
#include "backend-passes/shields/Shields.h"
#include "backend-passes/waves/WaveRules.h"
#include "lowering/Lowerings.h"

using namespace llvm;

namespace wavefold {

ArrayRef<Step> allSteps() {
  static constexpr Step Steps[] = {
#define WAVEFOLD_STEP(When, Id, Run) {When, Rule::Id, Run},
#include "backend-passes/PassOrder.def"
  };
  return Steps;
}

bool runStep(const Step &S, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  RuleKind Kind = infoOf(S.Id).Kind;
  if ((!GPU.isSupported() && Kind != RuleKind::Essential) || !Toolchain::get().mayRun(S.Id, F) ||
      !runRule(S.Id, S.Run, F, GPU, Analyses))
    return false;
  // What runs at -O0 too needs no shield.
  if (Kind == RuleKind::Optional && S.When != Final) {
    assert(S.When != CodeGen && "it is too late to ask for the shields");
    noteRewrite(F, S.Id);
  }
  return true;
}

/// Whether CatchUp stands in for the step, in a function whose products LLVM may fuse.
static bool canWait(const Step &S, const Function &F) {
  // A linker may inline the shuffles into a kernel that did not wait.
  return infoOf(S.Id).Kind == RuleKind::Optional ||
         (S.Id == Rule::ShuffleShield && !F.hasFnAttribute(LinkTimeAttribute));
}

bool runStage(Stage When, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  if (F.hasOptNone() && When == Inlined)
    return false;
  bool Waits = (When == Inlined || When == BeforeAttributor) && !F.hasOptNone() && mayFuse(F);
  bool Changed = false;
  for (const Step &S : allSteps())
    if (S.When == When && !(Waits && canWait(S, F)))
      Changed |= runStep(S, F, GPU, Analyses);
  return Changed;
}

static bool catchUp(Function &F, const Target &GPU, FunctionAnalysisManager &Analyses) {
  bool Changed = false, HasNewFacts = false;
  for (const Step &S : allSteps())
    if (S.When == CatchUp && runStep(S, F, GPU, &Analyses)) {
      Changed = true;
      HasNewFacts |= infoOf(S.Id).Kind == RuleKind::Optional;
    }
  if (HasNewFacts)
    drawConclusions(F, Analyses);
  return Changed;
}

bool runLateRules(Function &F, const Target &GPU, FunctionAnalysisManager &Analyses,
                  bool HasNewShape) {
  if (F.hasOptNone())
    return false;
  if (F.hasFnAttribute(LinkTimeAttribute)) {
    F.removeFnAttr(LinkTimeAttribute);
    return false;
  }
  bool IsBehind = HasNewShape || mayFuse(F);
  FusionGuard Fusion(F, Analyses);
  bool Changed = IsBehind && catchUp(F, GPU, Analyses);
  Changed |= runStage(Late, F, GPU, &Analyses);
  Changed |= demandShields(F);
  // A function that no rule touched stays as it is.
  if (Changed)
    tidyUp(F, Analyses);
  Fusion.release(Changed);
  return Changed;
}

} // namespace wavefold
