#include "backend-passes/common/Uniformity.h"

#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace wavefold {

bool leavesLoop(const Value *V, const Instruction &At, const CycleInfo &Cycles) {
  const auto *Definition = dyn_cast<Instruction>(V);
  return Definition && compat::leavesCycle(Cycles, Definition->getParent(), At.getParent());
}

DenseSet<const BasicBlock *> blocksRunBySome(RuleContext &Context,
                                             function_ref<bool(const BasicBlock &)> Parts) {
  // Threads that part at a branch meet again at its post-dominator at the latest.
  const PostDominatorTree &PostDominators = Context.analysis<PostDominatorTreeAnalysis>();
  DenseSet<const BasicBlock *> Found;
  for (const BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F)) {
    if (!Parts(*Block) || Found.contains(Block))
      continue;
    const BasicBlock *Meeting = PostDominators.getNode(Block)->getIDom()->getBlock();
    SmallVector<const BasicBlock *> Pending(successors(Block));
    while (!Pending.empty())
      if (const BasicBlock *Next = Pending.pop_back_val();
          Next != Meeting && Found.insert(Next).second)
        append_range(Pending, successors(Next));
  }
  return Found;
}

/// Whether all lanes get one value from \p U, whatever its operands hold.
static bool isScalarResult(const User *U) {
  const auto *Call = dyn_cast<IntrinsicInst>(U);
  return Call && is_contained<Intrinsic::ID>({Intrinsic::amdgcn_readlane, Intrinsic::amdgcn_ballot,
                                              Intrinsic::amdgcn_readfirstlane},
                                             Call->getIntrinsicID());
}

DenseSet<const Value *> partlySetValues(const Function &F) {
  SmallVector<const Value *> Pending;
  for (const BasicBlock &Block : F)
    for (const PHINode &Phi : Block.phis())
      if (any_of(Phi.incoming_values(), [](const Value *V) { return isa<UndefValue>(V); }))
        Pending.push_back(&Phi);
  DenseSet<const Value *> PartlySet;
  while (!Pending.empty())
    if (const Value *V = Pending.pop_back_val(); PartlySet.insert(V).second)
      copy_if(V->users(), std::back_inserter(Pending),
              [](const User *U) { return !isScalarResult(U) && !isOwnAssembly(U); });
  return PartlySet;
}

SureUniformity::SureUniformity(RuleContext &Context)
    : Analysis(Context.analysis<UniformityInfoAnalysis>()), PartlySet(partlySetValues(Context.F)) {}

} // namespace wavefold
