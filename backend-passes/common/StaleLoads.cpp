#include "backend-passes/common/StaleLoads.h"

#include "lowering/WaveBuilder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

namespace wavefold {
namespace {

/// With more of either, every load after an acquire is taken to be at risk, which keeps the work linear.
constexpr unsigned MaxAcquires = 64, MaxWrites = 256;

bool mayBeGlobal(const Value *Pointer) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  return Space == AMDGPUAS::FLAT_ADDRESS || Space == AMDGPUAS::GLOBAL_ADDRESS;
}

AtomicOrdering orderingOf(const Instruction &I) {
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getOrdering();
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getMergedOrdering();
  return AtomicOrdering::NotAtomic;
}

bool isBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getCalledFunction()->getName().starts_with("llvm.amdgcn.s.barrier");
}

/// Such as `asm volatile("v_dot2_f32_f16 ...")`, which LLVM takes to write any memory.
bool isVectorArithmetic(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly)
    return false;
  StringRef Text = StringRef(Assembly->getAsmString()).trim();
  return all_of(split(Text, '\n'), [](StringRef Line) { return Line.ltrim().starts_with("v_"); });
}

/// A function or the user's assembly, either of which may hold any fence.
bool isUnknownCode(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I) && I.mayWriteToMemory() &&
         !isVectorArithmetic(cast<CallBase>(I));
}

bool staysInBlock(const Instruction &Acquire) {
  if (!Acquire.isAtomic())
    return isBarrier(Acquire);
  SmallVector<StringRef> Scopes;
  Acquire.getContext().getSyncScopeNames(Scopes);
  StringRef Scope = Scopes[*getAtomicSyncScopeID(&Acquire)].split('-').first;
  return is_contained({"singlethread", "wavefront", "workgroup"}, Scope);
}

bool mayWriteGlobal(const Instruction &I) {
  if (!I.mayWriteToMemory() || isa<FenceInst, LoadInst>(I) || I.isLifetimeStartOrEnd())
    return false;
  return isUnknownCode(I) || any_of(I.operand_values(), [](const Value *V) {
           return V->getType()->isPointerTy() && !isa<Function, InlineAsm>(V) && mayBeGlobal(V);
         });
}

} // namespace

StaleLoads::StaleLoads(RuleContext &Context) : Context(Context) {
  // LLVM makes no global load of a called function scalar.
  if (!isKernel(Context.F))
    return;
  for (const Instruction &I : instructions(Context.F)) {
    bool IsBoth = isBarrier(I) || isUnknownCode(I);
    if (IsBoth || isAcquireOrStronger(orderingOf(I)))
      Acquires.push_back(&I);
    if (IsBoth || isReleaseOrStronger(orderingOf(I)))
      Releases.push_back(&I);
    if (mayWriteGlobal(I))
      Writes.push_back(&I);
    HasFlags |= I.isVolatile() || isUnknownCode(I) || (I.isAtomic() && !isa<FenceInst>(I));
  }
  if (!Acquires.empty())
    findExposedLoads();
}

/// LLVM takes an acquiring load, unlike a fence, for a write to all memory. So the loads at risk are
/// those that follow some other acquire, with no such load before either.
void StaleLoads::findExposedLoads() {
  SmallPtrSet<const Instruction *, 16> IsAcquire(Acquires.begin(), Acquires.end());
  SmallPtrSet<const BasicBlock *, 16> AfterAcquiringLoad, AfterAcquire;
  SmallVector<const BasicBlock *> Pending;
  SmallVector<const Instruction *> Others;
  for (const DomTreeNode *Node :
       depth_first(Context.analysis<DominatorTreeAnalysis>().getRootNode())) {
    bool IsSeen = Node->getIDom() && AfterAcquiringLoad.contains(Node->getIDom()->getBlock());
    bool Follows = false;
    for (const Instruction &I : *Node->getBlock()) {
      IsSeen |= isa<LoadInst>(I) && IsAcquire.contains(&I);
      if (IsSeen)
        break;
      Follows |= IsAcquire.contains(&I);
      if (isa<LoadInst>(I) && Follows)
        Exposed.insert(&I);
      else if (isa<LoadInst>(I))
        Others.push_back(&I);
    }
    if (IsSeen)
      AfterAcquiringLoad.insert(Node->getBlock());
    else if (Follows)
      Pending.push_back(Node->getBlock());
  }
  while (!Pending.empty())
    for (const BasicBlock *Next : successors(Pending.pop_back_val()))
      if (AfterAcquire.insert(Next).second)
        Pending.push_back(Next);
  for (const Instruction *Load : Others)
    if (AfterAcquire.contains(Load->getParent()))
      Exposed.insert(Load);
}

bool StaleLoads::mayFollow(const Instruction *Earlier, const Instruction *Later) const {
  return isPotentiallyReachable(Earlier, Later, nullptr, &Context.analysis<DominatorTreeAnalysis>(),
                                &Context.analysis<LoopAnalysis>());
}

/// LLVM itself keeps a load off the scalar unit after code that may have written its memory.
bool StaleLoads::isSeenByLLVM(const Instruction &Write, const LoadInst &Load) const {
  const Loop *Around = Context.analysis<LoopAnalysis>().getLoopFor(Load.getParent());
  if (!Context.analysis<DominatorTreeAnalysis>().dominates(&Write, &Load) &&
      !(Around && Around->getOutermostLoop()->contains(&Write)))
    return false;
  // LLVM may yet learn that a flat pointer is to LDS, or that two offsets into one array differ.
  const auto *Store = dyn_cast<StoreInst>(&Write);
  return isUnknownCode(Write) ||
         (Store && Store->getPointerAddressSpace() == AMDGPUAS::GLOBAL_ADDRESS &&
          getUnderlyingObject(Store->getPointerOperand()) !=
              getUnderlyingObject(Load.getPointerOperand()));
}

bool StaleLoads::isWrittenInOtherBranch(const LoadInst &Load) const {
  if (Writes.size() > MaxWrites)
    return false;
  const Value *Array = getUnderlyingObject(Load.getPointerOperand());
  // Not mayFollow, which says yes to whatever its short search cannot settle.
  SmallPtrSet<const BasicBlock *, 32> OnPath(df_begin(Load.getParent()), df_end(Load.getParent()));
  OnPath.insert(idf_begin(Load.getParent()), idf_end(Load.getParent()));
  return any_of(Writes, [&](const Instruction *Write) {
    std::optional<MemoryLocation> Written = MemoryLocation::getOrNone(Write);
    return Written && getUnderlyingObject(Written->Ptr) == Array &&
           !OnPath.contains(Write->getParent());
  });
}

bool StaleLoads::contains(const LoadInst &Load) const {
  if (!Exposed.contains(&Load) || !Load.isSimple() || !mayBeGlobal(Load.getPointerOperand()) ||
      Load.hasMetadata(LLVMContext::MD_invariant_load))
    return false;
  AAResults &Aliases = Context.analysis<AAManager>();
  MemoryLocation Read = MemoryLocation::get(&Load);
  if (!isModSet(Aliases.getModRefInfoMask(Read)))
    return false;
  if (Acquires.size() > MaxAcquires || Writes.size() > MaxWrites)
    return true;

  auto Before =
      to_vector(make_filter_range(Acquires, [&](auto *A) { return mayFollow(A, &Load); }));
  if (Before.empty())
    return false;
  auto Rivals = to_vector(make_filter_range(Writes, [&](const Instruction *Write) {
    std::optional<MemoryLocation> Written = MemoryLocation::getOrNone(Write);
    return Written ? !Aliases.isNoAlias(*Written, Read)
                   : isModSet(Aliases.getModRefInfo(Write, Read));
  }));
  if (any_of(Rivals, [&](const Instruction *Write) { return isSeenByLLVM(*Write, Load); }))
    return false;
  // Any kernel may be the writer, and the host too.
  if (!all_of(Before, [](const Instruction *A) { return staysInBlock(*A); }))
    return true;

  // A wave that writes after all the barriers that the reader has passed cannot have been first.
  const DominatorTree &Dominators = Context.analysis<DominatorTreeAnalysis>();
  auto ComesTooLate = [&](const Instruction *Write) {
    return !HasFlags && all_of(Before, [&](const Instruction *A) {
      return Dominators.dominates(A, Write) && Dominators.dominates(A, &Load) &&
             Context.analysis<CycleAnalysis>().getCycleDepth(A->getParent()) == 0;
    });
  };
  return any_of(Rivals, [&](const Instruction *Write) {
    return any_of(Releases, [&](auto *R) { return mayFollow(Write, R); }) && !ComesTooLate(Write);
  });
}

} // namespace wavefold
