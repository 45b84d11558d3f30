#include "backend-passes/Uniformity.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace wavefold {

bool leavesLoop(const Value *V, const Instruction &At, const CycleInfo &Cycles) {
  const auto *Definition = dyn_cast<Instruction>(V);
  const Cycle *Loop = Definition ? Cycles.getCycle(Definition->getParent()) : nullptr;
  return Loop && !Loop->contains(At.getParent());
}

SureUniformity::SureUniformity(RuleContext &Context)
    : Analysis(Context.analysis<UniformityInfoAnalysis>()) {
  SmallVector<const Value *> Pending;
  for (const BasicBlock &Block : Context.F)
    for (const PHINode &Phi : Block.phis())
      if (any_of(Phi.incoming_values(), [](const Value *V) { return isa<UndefValue>(V); }))
        Pending.push_back(&Phi);
  while (!Pending.empty())
    if (const Value *V = Pending.pop_back_val(); PartlySet.insert(V).second)
      append_range(Pending, V->users());
}

} // namespace wavefold
