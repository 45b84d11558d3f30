// lds-barrier: __syncthreads --> the same with fences of LDS alone, where it orders no global memory.
// docs/rules-blocks.md gives the argument, which no run on the executor can check.
#include "backend-passes/blocks/Barrier.h"
#include "backend-passes/blocks/BlockFlow.h"
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

namespace wavefold {
namespace {

/// What some code does beyond LDS. Each __restrict parameter has a bit, and all other memory shares bit 0.
struct GlobalTraffic {
  uint64_t Reads = 0, Writes = 0;
  /// An atomic, a volatile access, a fence, or code that is not understood.
  bool Synchronises = false;

  bool add(const GlobalTraffic &More) {
    GlobalTraffic Old = *this;
    *this = {Reads | More.Reads, Writes | More.Writes, Synchronises || More.Synchronises};
    return Reads != Old.Reads || Writes != Old.Writes || Synchronises != Old.Synchronises;
  }
};

constexpr uint64_t OtherMemory = 1, AnyMemory = ~0ull;
constexpr GlobalTraffic Synchronisation = {0, 0, true};

uint64_t globalMemoryAt(const Value *Pointer) {
  auto IsElsewhere = [](const Value *V) {
    return is_contained({AMDGPUAS::LOCAL_ADDRESS, AMDGPUAS::PRIVATE_ADDRESS},
                        V->getType()->getPointerAddressSpace());
  };
  if (IsElsewhere(Pointer))
    return 0;
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Pointer, Objects);
  uint64_t Memory = 0;
  for (const Value *Object : Objects) {
    const auto *Parameter = dyn_cast<Argument>(Object);
    if (Parameter && Parameter->hasNoAliasAttr() && Parameter->getArgNo() < 63)
      Memory |= 2ull << Parameter->getArgNo();
    else if (!IsElsewhere(Object))
      Memory |= Parameter || isa<GlobalVariable>(Object) ? OtherMemory : AnyMemory;
  }
  return Memory;
}

GlobalTraffic trafficOfCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return isOwnAssembly(&Call) ||
                   StringRef(cast<InlineAsm>(Call.getCalledOperand())->getAsmString()).empty()
               ? GlobalTraffic()
               : Synchronisation;
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&Call); Fill && !Fill->isVolatile()) {
    const auto *Transfer = dyn_cast<MemTransferInst>(Fill);
    return {Transfer ? globalMemoryAt(Transfer->getSource()) : 0, globalMemoryAt(Fill->getDest())};
  }
  bool IsHint = isAssumeLikeIntrinsic(&Call) ||
                is_contained({Intrinsic::amdgcn_wave_barrier, Intrinsic::amdgcn_sched_barrier,
                              Intrinsic::amdgcn_sched_group_barrier},
                             Call.getIntrinsicID()) ||
                Call.getIntrinsicID() == Intrinsic::trap;
  bool IsPure = Call.doesNotAccessMemory() && (isa<IntrinsicInst>(Call) || !Call.isConvergent());
  return IsHint || IsPure ? GlobalTraffic() : Synchronisation;
}

GlobalTraffic trafficOf(Instruction &I) {
  if (BlockBarrier::around(I))
    return {};
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return trafficOfCall(*Call);
  if (!I.mayReadOrWriteMemory())
    return {};
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getSyncScopeID() == I.getContext().getOrInsertSyncScopeID("wavefront")
               ? GlobalTraffic()
               : Synchronisation;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I);
      Update && !I.isVolatile() && Update->getOrdering() == AtomicOrdering::Monotonic &&
      !globalMemoryAt(Update->getPointerOperand()))
    return {};
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || I.isVolatile() || I.isAtomic())
    return Synchronisation;
  if (isa<StoreInst>(I))
    return {0, globalMemoryAt(Pointer)};
  bool IsConstant = I.hasMetadata(LLVMContext::MD_invariant_load) ||
                    Pointer->getType()->getPointerAddressSpace() == AMDGPUAS::CONSTANT_ADDRESS;
  return {IsConstant ? 0 : globalMemoryAt(Pointer)};
}

/// Whether \p I may be or hold a barrier that is no __syncthreads.
bool mayHideBarrier(Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && trafficOf(I).Synchronises &&
         (Call->isInlineAsm() || (Call->isConvergent() && !isa<IntrinsicInst>(Call)) ||
          (Call->getCalledFunction() && Call->getCalledFunction()->getName().contains("barrier")));
}

/// For each of \p Places, what a thread may do before it gets there, or from then on.
DenseMap<const Instruction *, GlobalTraffic>
trafficAround(Function &F, const SetVector<Instruction *> &Places, bool Before) {
  DenseMap<const BasicBlock *, GlobalTraffic> Own, Entering;
  SetVector<BasicBlock *> Pending;
  for (BasicBlock &Block : F) {
    for (Instruction &I : Block)
      Own[&Block].add(trafficOf(I));
    Pending.insert(&Block);
  }
  while (!Pending.empty()) {
    BasicBlock *Block = Pending.pop_back_val();
    GlobalTraffic Leaving = Entering.lookup(Block);
    Leaving.add(Own.lookup(Block));
    auto PassOn = [&](BasicBlock *Next) {
      if (Entering[Next].add(Leaving))
        Pending.insert(Next);
    };
    Before ? (void)for_each(successors(Block), PassOn)
           : (void)for_each(predecessors(Block), PassOn);
  }
  DenseMap<const Instruction *, GlobalTraffic> Found;
  for (BasicBlock &Block : F) {
    auto Visit = [&, SoFar = Entering.lookup(&Block)](Instruction &I) mutable {
      SoFar.add(trafficOf(I));
      if (Places.contains(&I))
        Found[&I] = SoFar;
    };
    Before ? (void)for_each(Block, Visit) : (void)for_each(reverse(Block), Visit);
  }
  return Found;
}

void limitToLds(FenceInst &Fence) {
  Fence.setMetadata(LLVMContext::MD_mmra,
                    MMRAMetadata::getTagMD(Fence.getContext(), compat::FencedSpaceTag, "local"));
}

void narrow(RuleContext &Context, const BlockBarrier &Barrier, const GlobalTraffic &Before,
            const GlobalTraffic &After) {
  uint64_t Overwritten = After.Synchronises ? AnyMemory : After.Writes;
  if (Before.Synchronises)
    return Context.missed(*Barrier.Call, "orders global memory too: an atomic, a volatile access, "
                                         "a fence, a call or assembly may come before it");
  if (Before.Writes & (Overwritten | After.Reads))
    return Context.missed(*Barrier.Call,
                          "orders global memory too: a store before it may matter after it");
  bool AwaitsLoads = (Before.Reads & Overwritten) || compat::MaySkipWaitOfLdsRelease;
  if (!Context.mayRewrite(*Barrier.Call, AwaitsLoads
                                             ? "this barrier need not empty the vector cache"
                                             : "this barrier orders only LDS"))
    return;
  limitToLds(*Barrier.Acquire);
  if (!AwaitsLoads)
    limitToLds(*Barrier.Release);
}

} // namespace

void narrowBarriers(RuleContext &Context) {
  if (!Context.GPU.emptiesCacheAtBarriers() || Context.F.hasOptNone())
    return;
  SmallVector<BlockBarrier> Barriers;
  for (IntrinsicInst *Call : Context.callsOf(Intrinsic::amdgcn_s_barrier))
    if (std::optional<BlockBarrier> Found = BlockBarrier::around(*Call);
        Found && !Found->Release->hasMetadata(LLVMContext::MD_mmra) &&
        !Found->Acquire->hasMetadata(LLVMContext::MD_mmra))
      Barriers.push_back(*Found);
  if (Barriers.empty())
    return;
  if (!isKernel(Context.F))
    return Context.missed(*Barriers.front().Call,
                          "orders global memory too: its function is not inlined");

  // Unless all threads keep in step, one barrier of the code may meet another at run time.
  const BlockFlow Flow(Context);
  SetVector<Instruction *> Places;
  bool AreInStep = true;
  for (Instruction &I : instructions(Context.F))
    if (bool IsHidden = mayHideBarrier(I);
        IsHidden || (isa<CallInst>(I) && BlockBarrier::around(I))) {
      Places.insert(&I);
      AreInStep &= !IsHidden && Flow.isRunByAll(*I.getParent());
    }
  auto Before = trafficAround(Context.F, Places, true),
       After = trafficAround(Context.F, Places, false);
  GlobalTraffic BeforeAny, AfterAny;
  for (const Instruction *Place : Places) {
    BeforeAny.add(Before.lookup(Place));
    AfterAny.add(After.lookup(Place));
  }
  for (const BlockBarrier &Each : Barriers)
    narrow(Context, Each, AreInStep ? Before.lookup(Each.Call) : BeforeAny,
           AreInStep ? After.lookup(Each.Call) : AfterAny);
}

} // namespace wavefold
