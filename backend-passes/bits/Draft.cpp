#include "backend-passes/bits/Draft.h"

#include "lowering/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace wavefold {

Draft::Draft(Instruction &Root, BitSources &Sources, const UniformityInfo &Uniformity,
             const Target &GPU)
    : IRBuilder(compat::builderScope(*Root.getModule()), ConstantFolder(),
                IRBuilderCallbackInserter([this](Instruction *I) {
                  bool Uniform = all_of(I->operands(), [&](Value *V) { return isUniform(V); });
                  WrittenIsUniform[I] = Uniform;
                  Written.push_back(I);
                })),
      Sources(Sources), GPU(GPU), Uniformity(Uniformity) {
  SetInsertPoint(&Root);
}

bool Draft::isUniform(const Value *V) const {
  auto Place = WrittenIsUniform.find(V);
  return Place != WrittenIsUniform.end() ? Place->second : !compat::isDivergent(Uniformity, V);
}

Bits Draft::bitsOf(Value *V) {
  if (!WrittenIsUniform.count(V))
    return Sources.asSource(V);
  if (!Followed.count(V))
    declare(V, wire(*cast<Instruction>(V), [&](Value *Operand) {
                 return bitsOf(Operand);
               }).value_or(Bits(trackedWidth(V->getType()))));
  return Followed[V];
}

Value *Draft::wordHolding(Bit B) {
  assert(B.hasSource() && "no register holds a constant or an unknown bit");
  Value *Source = Sources.sourceOf(B), *Whole = Source;
  // One poison element must not spoil its neighbours. Frozen, it has no constant bits left.
  if ((Source->getType()->isVectorTy() || ToFreeze.contains(Source)) && !isa<LoadInst>(Source) &&
      !isGuaranteedNotToBePoison(Source)) {
    Whole = CreateFreeze(Source);
    Bits Frozen = bitsOf(Source);
    std::replace_if(Frozen.begin(), Frozen.end(), std::mem_fn(&Bit::isConstant), Bit::Unknown);
    declare(Whole, Frozen);
  }
  unsigned Width = trackedWidth(Source->getType());
  // Unlike zext, this costs nothing: the register's other bits stay as they are.
  if (Width == 8 || Width == 16) {
    Type *Narrow = getIntNTy(Width);
    Value *Rest = UndefValue::get(FixedVectorType::get(Narrow, 32 / Width));
    return CreateBitCast(CreateInsertElement(Rest, CreateBitCast(Whole, Narrow), uint64_t(0)),
                         getInt32Ty());
  }
  if (Width % 32)
    Whole = CreateZExt(CreateBitCast(Whole, getIntNTy(Width)), getIntNTy(alignTo(Width, 32)));
  if (Width <= 32)
    return CreateBitCast(Whole, getInt32Ty());
  Type *Words = FixedVectorType::get(getInt32Ty(), divideCeil(Width, 32));
  return CreateExtractElement(CreateBitCast(Whole, Words), B.index() / 32);
}

Value *Draft::perm(Value *High, Value *Low, uint32_t Selector) {
  return CreateIntrinsic(getInt32Ty(), Intrinsic::amdgcn_perm, {High, Low, getInt32(Selector)});
}

Cost Draft::costSince(size_t Mark) {
  SmallVector<Instruction *> Expression(reverse(drop_begin(Written, Mark)));
  return costOf(Expression,
                {GPU, [&](Value *V) { return bitsOf(V); },
                 [&](const Value *V) { return isUniform(V); }, /*CountsUncertainFolds=*/false});
}

void Draft::rollBack(size_t Mark) {
  assert(Mark <= Written.size() && "an earlier roll-back has passed this mark");
  while (Written.size() > Mark) {
    Instruction *I = Written.pop_back_val();
    WrittenIsUniform.erase(I);
    Followed.erase(I);
    if (!I->use_empty())
      continue;
    Function *Callee = isa<CallInst>(I) ? cast<CallInst>(I)->getCalledFunction() : nullptr;
    I->eraseFromParent();
    if (Callee && Callee->use_empty())
      Callee->eraseFromParent();
  }
}

} // namespace wavefold
