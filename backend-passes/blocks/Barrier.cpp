#include "backend-passes/blocks/Barrier.h"

#include "lowering/Compat.h"

using namespace llvm;

namespace wavefold {

static Instruction *neighbourOf(Instruction &I, bool Next) {
  Instruction *Other = &I;
  do
    Other = Next ? Other->getNextNode() : Other->getPrevNode();
  while (Other && compat::isDebugOrPseudo(*Other));
  return Other;
}

static FenceInst *asBlockFence(Instruction *I) {
  auto *Fence = dyn_cast_or_null<FenceInst>(I);
  return Fence && Fence->getSyncScopeID() == I->getContext().getOrInsertSyncScopeID("workgroup")
             ? Fence
             : nullptr;
}

static std::optional<BlockBarrier> barrierAt(Instruction *I) {
  auto *Call = dyn_cast_or_null<IntrinsicInst>(I);
  if (!Call || Call->getIntrinsicID() != Intrinsic::amdgcn_s_barrier)
    return std::nullopt;
  FenceInst *Release = asBlockFence(neighbourOf(*Call, false)),
            *Acquire = asBlockFence(neighbourOf(*Call, true));
  if (!Release || !Acquire || !isReleaseOrStronger(Release->getOrdering()) ||
      !isAcquireOrStronger(Acquire->getOrdering()))
    return std::nullopt;
  return BlockBarrier{Release, Call, Acquire};
}

/// LLVM merges equal fences, so that two barriers may share one. Neither counts.
static std::optional<BlockBarrier> loneBarrierAt(Instruction *I) {
  std::optional<BlockBarrier> Found = barrierAt(I);
  if (Found && (barrierAt(neighbourOf(*Found->Release, false)) ||
                barrierAt(neighbourOf(*Found->Acquire, true))))
    return std::nullopt;
  return Found;
}

std::optional<BlockBarrier> BlockBarrier::around(Instruction &I) {
  if (!isa<FenceInst>(I))
    return loneBarrierAt(&I);
  std::optional<BlockBarrier> Next = loneBarrierAt(neighbourOf(I, true));
  return Next ? Next : loneBarrierAt(neighbourOf(I, false));
}

bool BlockBarrier::ordersAsMuchAs(const BlockBarrier &Other) const {
  auto Alike = [](const FenceInst *A, const FenceInst *B) {
    return A->getOrdering() == B->getOrdering() &&
           A->getMetadata(LLVMContext::MD_mmra) == B->getMetadata(LLVMContext::MD_mmra);
  };
  return Alike(Release, Other.Release) && Alike(Acquire, Other.Acquire);
}

void BlockBarrier::repeat(IRBuilderBase &Builder) const {
  for (const Instruction *Part : std::array<const Instruction *, 3>{Release, Call, Acquire})
    Builder.Insert(Part->clone());
}

} // namespace wavefold
