#include "backend-passes/pipeline/Stages.h"

#include "backend-passes/Rewritten.h"
#include "backend-passes/Toolchain.h"
#include "backend-passes/bits/BitRules.h"
#include "backend-passes/lanes/LaneRules.h"
#include "backend-passes/packed/PackedRules.h"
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

bool runStage(Stage When, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  if (F.hasOptNone() && (When == Inlined || When == Late))
    return false;
  if (When == Late && F.hasFnAttribute(LinkTimeAttribute)) {
    F.removeFnAttr(LinkTimeAttribute);
    return false;
  }
  bool Changed = false;
  for (const Step &S : allSteps())
    if (S.When == When)
      Changed |= runStep(S, F, GPU, Analyses);
  if (When == Late)
    Changed |= demandShields(F);
  return Changed;
}

} // namespace wavefold
