#include "backend-passes/common/FinalBlocks.h"

#include "backend-passes/common/Fusion.h"
#include "lowering/Compat.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace wavefold {

/// Whether LLVM's atomic optimiser lets one lane do it for the wave.
static bool goesToOneLane(AtomicRMWInst &Atomic, FunctionAnalysisManager &Analyses) {
  using Op = AtomicRMWInst;
  return is_contained({AMDGPUAS::GLOBAL_ADDRESS, AMDGPUAS::LOCAL_ADDRESS},
                      Atomic.getPointerAddressSpace()) &&
         is_contained({Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::Max, Op::Min, Op::UMax,
                       Op::UMin, Op::FAdd, Op::FSub, Op::FMax, Op::FMin},
                      Atomic.getOperation()) &&
         !Atomic.getType()->isVectorTy() && Atomic.getType()->getScalarSizeInBits() >= 32 &&
         !compat::isDivergent(Analyses.getResult<UniformityInfoAnalysis>(*Atomic.getFunction()),
                              Atomic.getPointerOperand());
}

static bool becomesBranches(AtomicRMWInst &Atomic, const TargetMachine &Machine) {
  using Kind = TargetLowering::AtomicExpansionKind;
  const TargetLowering &Lowering =
      *Machine.getSubtargetImpl(*Atomic.getFunction())->getTargetLowering();
  return !is_contained({Kind::None, Kind::NotAtomic}, Lowering.shouldExpandAtomicRMWInIR(&Atomic));
}

/// The product that \p V is and that has no other use, once FusionGuard's fences are gone.
static const Instruction *loneProduct(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->hasOneUse())
    return nullptr;
  if (const Value *Hidden = FusionGuard::behindFence(I))
    return loneProduct(Hidden);
  return I->getOpcode() == Instruction::FMul && I->hasAllowContract() ? I : nullptr;
}

/// The product that LLVM moves to \p I, so as to fuse the two.
static const Instruction *productDrawnTo(const Instruction &I) {
  if (!compat::SinksLoneProducts ||
      !is_contained({Instruction::FAdd, Instruction::FSub}, I.getOpcode()) || !I.hasAllowContract())
    return nullptr;
  const Instruction *First = loneProduct(I.getOperand(0));
  return First ? First : loneProduct(I.getOperand(1));
}

FinalBlocks::FinalBlocks(Function &F, FunctionAnalysisManager &Analyses,
                         const TargetMachine *Machine)
    : Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)),
      Loops(Analyses.getResult<LoopAnalysis>(F)) {
  for (BasicBlock &Block : F) {
    unsigned Piece = 0;
    for (Instruction &I : Block) {
      if (Piece)
        Moved[&I] = {&Block, Piece};
      if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
        Piece +=
            goesToOneLane(*Atomic, Analyses) || (Machine && becomesBranches(*Atomic, *Machine));
    }
  }
  SmallPtrSet<const Instruction *, 8> Drawn;
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : reverse(*Block)) {
      if (FinalBlock Later = Drawn.contains(&I) ? of(I) : sinkingPlace(I); Later != of(I))
        Moved[&I] = Later;
      if (const Instruction *Product = productDrawnTo(I)) {
        Drawn.insert(Product);
        Moved[Product] = of(I);
      }
    }
}

FinalBlock FinalBlocks::of(Instruction &I) const {
  auto Found = Moved.find(&I);
  return Found == Moved.end() ? FinalBlock(I.getParent(), 0) : Found->second;
}

FinalBlock FinalBlocks::endOf(BasicBlock &Block) const { return of(*Block.getTerminator()); }

/// As LLVM's Sink pass chooses it.
FinalBlock FinalBlocks::sinkingPlace(Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I); (Call && Call->isConvergent()) ||
                                                 isa<PHINode, AllocaInst>(I) ||
                                                 I.mayHaveSideEffects() || I.mayReadFromMemory())
    return of(I);
  FinalBlock Place;
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    FinalBlock At = Phi ? endOf(*Phi->getIncomingBlock(U)) : of(*cast<Instruction>(U.getUser()));
    if (!Dominators.isReachableFromEntry(At.first))
      continue;
    BasicBlock *Common =
        Place.first ? Dominators.findNearestCommonDominator(Place.first, At.first) : At.first;
    FinalBlock Earliest = endOf(*Common);
    for (FinalBlock Each : {Place, At})
      if (Each.first == Common)
        Earliest = std::min(Earliest, Each);
    Place = Earliest;
  }
  BasicBlock *Own = I.getParent();
  while (Place.first && Place.first != Own && Place.first->getUniquePredecessor() != Own &&
         Loops.getLoopFor(Place.first) && Loops.getLoopFor(Place.first) != Loops.getLoopFor(Own))
    Place = endOf(*Dominators.getNode(Place.first)->getIDom()->getBlock());
  return Place.first ? Place : of(I);
}

} // namespace wavefold
