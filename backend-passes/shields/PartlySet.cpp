// The shield for a variable that only some lanes have set. LLVM takes it for uniform,
// and deletes the instruction that would have handed it to the other lanes.
#include "backend-passes/common/Uniformity.h"
#include "lowering/OpaqueCopy.h"

using namespace llvm;

namespace wavefold {

void hidePartlySetValues(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Reads = Context.callsOf(
      {Intrinsic::amdgcn_readlane, Intrinsic::amdgcn_readfirstlane, Intrinsic::amdgcn_permlane64});
  if (Reads.empty())
    return;
  DenseSet<const Value *> PartlySet = partlySetValues(Context.F);
  for (IntrinsicInst *Read : Reads) {
    Value *Word = Read->getArgOperand(0);
    if (!PartlySet.contains(Word))
      continue;
    // Hidden as whole registers, the only operands that inline assembly takes everywhere.
    IRBuilder<> Builder(Read);
    unsigned Bits = Context.F.getDataLayout().getTypeSizeInBits(Word->getType());
    Type *Exact = Builder.getIntNTy(Bits), *Padded = Builder.getIntNTy(alignTo(Bits, 32));
    if (Bits > 64 ||
        !CastInst::isBitOrNoopPointerCastable(Word->getType(), Exact, Context.F.getDataLayout()))
      continue;
    Value *Hidden =
        opaqueCopy(Builder.CreateZExt(Builder.CreateBitOrPointerCast(Word, Exact), Padded), Read);
    Read->setArgOperand(
        0, Builder.CreateBitOrPointerCast(Builder.CreateTrunc(Hidden, Exact), Word->getType()));
    Context.mended(*Read);
  }
}

} // namespace wavefold
