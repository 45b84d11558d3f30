// shape-guard: a kernel with a stated shape traps at entry unless the launch has that shape.
// The shape never becomes reqd_work_group_size: the runtime would then launch with that size,
// and LLVM would fold the comparison away.
#include "lowering/ShapeGuard.h"
#include "lowering/Compat.h"

#include "lowering/OpaqueCopy.h"
#include "lowering/WaveBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

static DebugLoc firstLineOf(const Function &Kernel) {
  DISubprogram *Scope = Kernel.getSubprogram();
  return Scope ? DILocation::get(Kernel.getContext(), Scope->getLine(), 0, Scope) : nullptr;
}

/// The bits of the word of sizes at \p Dimension that differ from \p Expected under \p Mask.
static Value *wrongBits(WaveBuilder &Builder, unsigned Dimension, uint32_t Mask,
                        uint32_t Expected) {
  // The scalar unit loads nothing narrower than a word.
  Value *Bits = Builder.loadLaunchSize(Builder.getInt32Ty(), Dimension);
  if (Mask != ~0u)
    Bits = Builder.CreateAnd(Bits, Mask);
  return Expected ? Builder.CreateXor(Bits, Expected) : Bits;
}

void forkOnShape(RuleContext &Context, BasicBlock &Otherwise) {
  Function &Kernel = Context.F;
  Kernel.addFnAttr(ForkAttribute);
  BasicBlock &Entry = Kernel.getEntryBlock();
  BasicBlock *Body = Entry.splitBasicBlock(WaveBuilder::startOf(Kernel));
  Instruction *Jump = Entry.getTerminator();
  // An alloca outside the entry block would become a dynamic one.
  for (BasicBlock *Start : {Body, &Otherwise})
    for (Instruction &I : make_early_inc_range(*Start))
      if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isa<Constant>(Slot->getArraySize()))
        Slot->moveBefore(Entry, Jump->getIterator());

  WaveBuilder Builder(Context, Jump);
  Builder.SetCurrentDebugLocation(firstLineOf(Kernel));
  auto [X, Y, Z] = Context.Shape.Size;
  Value *Wrong = nullptr;
  if (uint32_t Mask = (X ? 0xffff : Context.Shape.XMultiple - 1) | (Y ? 0xffff0000 : 0))
    Wrong = wrongBits(Builder, 0, Mask, X | Y << 16);
  if (Z) {
    Value *WrongZ = wrongBits(Builder, 2, 0xffff, Z);
    Wrong = Wrong ? Builder.CreateOr(Wrong, WrongZ) : WrongZ;
  }
  // A linker without wavefold must not learn the size, as it would fold shuffles of it unshielded.
  if (Kernel.hasFnAttribute(LinkTimeAttribute))
    Wrong = opaqueCopy(Wrong, Jump, /*InSGPR=*/true);
  Builder.CreateCondBr(Builder.CreateIsNotNull(Wrong), &Otherwise, Body,
                       MDBuilder(Kernel.getContext()).createUnlikelyBranchWeights());
  Jump->eraseFromParent();
}

void insertShapeGuard(RuleContext &Context) {
  Function &Kernel = Context.F;
  if (!isKernel(Kernel) || !Kernel.hasFnAttribute(BlockAttribute) ||
      !Context.Shape.saysAnything() || Kernel.hasFnAttribute(GuardedAttribute))
    return;
  Kernel.addFnAttr(GuardedAttribute);

  // The wave ends even if a debugger lets the trap return. The block goes last because on GFX11,
  // LLVM 22 leaves pseudo instructions unexpanded in the blocks that follow a trap's.
  IRBuilder<> Builder(BasicBlock::Create(Kernel.getContext(), "", &Kernel));
  Builder.SetCurrentDebugLocation(firstLineOf(Kernel));
  CallInst *Trap = compat::createIntrinsicCall(Builder, Builder.getVoidTy(), Intrinsic::trap);
  Builder.CreateRetVoid();
  forkOnShape(Context, *Trap->getParent());
  Context.rewritten(*Trap, "the kernel traps unless its block is " + Context.Shape.str());
}

// A compile guards its kernels in case the linker has not loaded the module. If it has, the guard
// steps aside until the end: the optimiser would drop the return, and block-size would hold back.
void removeShapeGuard(RuleContext &Context) {
  Instruction *Fork = Context.F.getEntryBlock().getTerminator();
  if (!Context.F.hasFnAttribute(GuardedAttribute) || Fork->getNumSuccessors() != 2)
    return;
  BasicBlock *Failure = Fork->getSuccessor(0), *Body = Fork->getSuccessor(1);
  if (!Failure->getSinglePredecessor() || !match(&Failure->front(), m_Intrinsic<Intrinsic::trap>()))
    return;
  Context.eraseIfUnused(Fork->getOperand(0));
  IRBuilder<>(Fork).CreateBr(Body);
  Fork->eraseFromParent();
  DeleteDeadBlock(Failure);
  MergeBlockIntoPredecessor(Body);
  Context.F.removeFnAttr(GuardedAttribute);
  Context.F.removeFnAttr(ForkAttribute);
  Context.markChanged();
}

} // namespace wavefold
