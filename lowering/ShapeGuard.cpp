// shape-guard: a kernel with a stated shape traps at entry unless the launch has that shape.
// The shape never becomes reqd_work_group_size: the runtime would then launch with that size,
// and LLVM would fold the comparison away.
#include "lowering/Lowerings.h"
#include "lowering/WaveBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace wavefold {

/// The bits of the word of sizes at \p Dimension that differ from \p Expected under \p Mask.
static Value *wrongBits(WaveBuilder &Builder, unsigned Dimension, uint32_t Mask,
                        uint32_t Expected) {
  // The scalar unit loads nothing narrower than a word.
  Value *Bits = Builder.loadLaunchSize(Builder.getInt32Ty(), Dimension);
  if (Mask != ~0u)
    Bits = Builder.CreateAnd(Bits, Mask);
  return Expected ? Builder.CreateXor(Bits, Expected) : Bits;
}

void insertShapeGuard(RuleContext &Context) {
  Function &Kernel = Context.F;
  const BlockShape &Shape = Context.Shape;
  if (!isKernel(Kernel) || !Kernel.hasFnAttribute(BlockAttribute) || !Shape.saysAnything() ||
      Kernel.hasFnAttribute(GuardedAttribute))
    return;
  Kernel.addFnAttr(GuardedAttribute);

  // An alloca that ends up below the guard would become a dynamic one.
  Instruction *Start = WaveBuilder::startOf(Kernel);
  BasicBlock &Entry = Kernel.getEntryBlock();
  for (Instruction &I : make_early_inc_range(make_range(Start->getIterator(), Entry.end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Entry, Start->getIterator());

  WaveBuilder Builder(Context, Start);
  if (DISubprogram *Scope = Kernel.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Kernel.getContext(), Scope->getLine(), 0, Scope));
  auto [X, Y, Z] = Shape.Size;
  Value *Wrong = nullptr;
  if (uint32_t Mask = (X ? 0xffff : Shape.XMultiple - 1) | (Y ? 0xffff0000 : 0))
    Wrong = wrongBits(Builder, 0, Mask, X | Y << 16);
  if (Z) {
    Value *WrongZ = wrongBits(Builder, 2, 0xffff, Z);
    Wrong = Wrong ? Builder.CreateOr(Wrong, WrongZ) : WrongZ;
  }
  // On GFX11, LLVM 22 leaves pseudo instructions unexpanded in the blocks that follow a trap without
  // a successor. So the block gets one, and goes last in case a later pass removes that.
  Instruction *End = SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNull(Wrong), Start->getIterator(), /*Unreachable=*/false,
      MDBuilder(Kernel.getContext()).createUnlikelyBranchWeights());
  End->getParent()->moveAfter(&Kernel.back());
  DebugLoc KernelLine = Builder.getCurrentDebugLocation();
  Builder.SetInsertPoint(End);
  Builder.SetCurrentDebugLocation(KernelLine);
  CallInst *Trap = Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::trap, {});
  Context.rewritten(*Trap, "the kernel traps unless its block is " + Shape.str());
}

} // namespace wavefold
