#include "backend-passes/pipeline/PassGuards.h"

#include "backend-passes/shields/Shields.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace wavefold {

/// Null unless it is device code with shuffles, votes or barriers, and has the shield on.
static Function *functionToShield(Any &Unit) {
  const auto *const *F = any_cast<const Function *>(&Unit);
  return F && (*F)->isConvergent() && Target::of(**F) && isEnabled(Rule::LaneShield, **F)
             ? const_cast<Function *>(*F)
             : nullptr;
}

void guardPasses(PassInstrumentationCallbacks &Callbacks) {
  // The code generator runs this pass again, after negateVotesThatLeaveLoops.
  Callbacks.registerShouldRunOptionalPassCallback([](StringRef Pass, Any Unit) {
    Function *F = Pass == "AMDGPUUniformIntrinsicCombinePass" ? functionToShield(Unit) : nullptr;
    return !F || !hasVoteThatLeavesLoop(*F);
  });

  // No other pass sees the marks, so they cost nothing.
  auto Marks = std::make_shared<SmallVector<WeakVH>>();
  Callbacks.registerBeforeNonSkippedPassCallback([Marks](StringRef Pass, Any Unit) {
    if (Function *F = Pass == "SimplifyCFGPass" ? functionToShield(Unit) : nullptr)
      append_range(*Marks, markLoopHeaders(*F));
  });
  Callbacks.registerAfterPassCallback([Marks](StringRef, const Any &, const PreservedAnalyses &) {
    while (!Marks->empty())
      if (Value *Mark = Marks->pop_back_val())
        cast<Instruction>(Mark)->eraseFromParent();
  });
}

} // namespace wavefold
