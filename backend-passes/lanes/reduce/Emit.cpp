// Writes a WaveProgram as IR.
#include "backend-passes/lanes/reduce/WaveProgram.h"
#include "lowering/Compat.h"

using namespace llvm;

namespace wavefold {

Value *wordOf(IRBuilderBase &Builder, Value *X, unsigned Index) {
  Type *Word = Builder.getInt32Ty();
  unsigned Bits = X->getType()->getPrimitiveSizeInBits();
  assert((Bits == 16 || Bits == 32 || Bits == 64) && "a reduction has one or two words");
  if (Bits == 64)
    return Builder.CreateExtractElement(Builder.CreateBitCast(X, FixedVectorType::get(Word, 2)),
                                        Index);
  if (Bits == 16)
    X = Builder.CreateInsertElement(UndefValue::get(FixedVectorType::get(Builder.getInt16Ty(), 2)),
                                    Builder.CreateBitCast(X, Builder.getInt16Ty()), uint64_t(0));
  return Builder.CreateBitCast(X, Word);
}

Value *moveWords(IRBuilderBase &Builder, Value *X, function_ref<Value *(Value *, unsigned)> Move) {
  unsigned Bits = X->getType()->getPrimitiveSizeInBits();
  Value *Moved = Move(wordOf(Builder, X, 0), 0);
  if (Bits == 16)
    Moved = Builder.CreateTrunc(Moved, Builder.getInt16Ty());
  if (Bits == 64) {
    Moved = Builder.CreateInsertElement(FixedVectorType::get(Builder.getInt32Ty(), 2), Moved,
                                        uint64_t(0));
    Moved = Builder.CreateInsertElement(Moved, Move(wordOf(Builder, X, 1), 1), 1);
  }
  return Builder.CreateBitCast(Moved, X->getType());
}

/// Swapped with a copy of itself, a register gives both partners both operands.
static Value *combineBySwap(WaveBuilder &Builder, const Combiner &Operation, Value *X,
                            unsigned Distance) {
  std::array<Value *, 2> Swaps;
  Value *Lower = moveWords(Builder, X, [&](Value *Word, unsigned Index) {
    Swaps[Index] = Builder.CreateIntrinsic(compat::permlaneSwap(Distance), {},
                                           {Word, Word, Builder.getFalse(), Builder.getFalse()});
    return Builder.CreateExtractValue(Swaps[Index], 0);
  });
  Value *Upper = moveWords(Builder, X, [&](Value *, unsigned Index) {
    return Builder.CreateExtractValue(Swaps[Index], 1);
  });
  return Operation.apply(Builder, Lower, Upper);
}

static Value *fetch(WaveBuilder &Builder, const WaveProgram::Instruction &Next, Value *X) {
  return moveWords(Builder, X, [&](Value *Word, unsigned) -> Value * {
    if (Next.Plan)
      return Next.Plan->emit(Builder, Word, /*IsFull=*/true);
    Value *Lane = Builder.countBelow(Builder.laneMask(~0ull), Builder.getInt32(0));
    Value *Address = Builder.CreateXor(Builder.CreateShl(Lane, 2), Next.Distance * 4);
    CallInst *Shuffle = compat::createIntrinsicCall(Builder, Word->getType(),
                                                    Intrinsic::amdgcn_ds_bpermute, {Address, Word});
    Shuffle->setMetadata(ReductionMetadata, MDNode::get(Builder.getContext(), {}));
    return Shuffle;
  });
}

/// The kept lanes get the identity from a DPP move's old operand, and LLVM folds all that into one.
static Value *fetchOrIdentity(WaveBuilder &Builder, const Target &GPU,
                              const WaveProgram::Instruction &Next, Value *X, Constant *Identity) {
  Move Last = Next.Plan->Layers.front().Chosen;
  if (!maskFor(Next, Last, GPU)) {
    Last = dppInPlace();
    X = fetch(Builder, Next, X);
  }
  std::optional<WriteMask> Written = maskFor(Next, Last, GPU);
  if (!Written)
    return Builder.CreateSelect(Builder.isLaneIn(Next.Kept), Identity, X);
  return moveWords(Builder, X, [&](Value *Word, unsigned Index) {
    Value *Old = X->getType()->isIntegerTy(16) ? Builder.CreateZExt(Identity, Word->getType())
                                               : wordOf(Builder, Identity, Index);
    return Builder.CreateIntrinsic(
        Word->getType(), Intrinsic::amdgcn_update_dpp,
        {Old, Word, Builder.getInt32(Last.Kind->Control + Last.Parameter),
         Builder.getInt32(Written->Rows), Builder.getInt32(Written->Banks),
         /*bound_ctrl=*/Builder.getFalse()});
  });
}

Value *WaveProgram::emit(WaveBuilder &Builder, const Target &GPU, const Combiner &Operation,
                         Value *X) const {
  // Lanes that the original never combines must keep even a signalling NaN.
  if (Operation.quiets() && !IsScan)
    X = Builder.CreateUnaryIntrinsic(Intrinsic::canonicalize, X);
  for (const WaveProgram::Instruction &Next : Instructions) {
    if (!Next.Combines)
      X = fetch(Builder, Next, X);
    else if (!Next.Plan && Next.Swaps)
      X = combineBySwap(Builder, Operation, X, Next.Distance);
    else if (!Next.Kept)
      X = Operation.apply(Builder, X, fetch(Builder, Next, X));
    else if (Constant *Identity = Operation.integerIdentity())
      X = Operation.apply(Builder, X, fetchOrIdentity(Builder, GPU, Next, X, Identity));
    else
      X = Builder.CreateSelect(Builder.isLaneIn(Next.Kept), X,
                               Operation.apply(Builder, X, fetch(Builder, Next, X)));
  }
  return X;
}

} // namespace wavefold
