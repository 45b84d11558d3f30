// load-shield: LLVM makes a load scalar if its address is uniform and its own wave has not written
// there, whatever other waves have. This runs after every rule, and hides each such address.
#include "backend-passes/common/Rewritten.h"
#include "backend-passes/common/StaleLoads.h"
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

void keepLoadsOffScalarCache(RuleContext &Context) {
  if (Context.F.hasOptNone())
    return;
  StaleLoads Stale(Context);
  if (Stale.isEmpty())
    return;
  const UniformityInfo &Uniformity = Context.analysis<UniformityInfoAnalysis>();
  // Elsewhere a mere suspicion would make right code dearer than stock's.
  bool GuardsAll = isRewritten(Context.F);
  SmallVector<LoadInst *> AtRisk;
  for (Instruction &I : instructions(Context.F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && !compat::isDivergent(Uniformity, Load->getPointerOperand()) &&
        Stale.contains(*Load) && (GuardsAll || Stale.isWrittenInOtherBranch(*Load)))
      AtRisk.push_back(Load);
  // In a block of one thread LLVM takes even a hidden address as uniform.
  bool CanHide = Context.analysis<TargetIRAnalysis>().hasBranchDivergence(&Context.F);
  for (LoadInst *Load : AtRisk) {
    if (CanHide)
      Load->setOperand(LoadInst::getPointerOperandIndex(),
                       opaqueCopy(Load->getPointerOperand(), Load));
    else
      Load->setVolatile(true);
    Context.mended(*Load);
  }
}

} // namespace wavefold
