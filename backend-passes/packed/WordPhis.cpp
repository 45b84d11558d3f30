#include "backend-passes/packed/WordPhis.h"

#include "backend-passes/bits/Wiring.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace wavefold {

static Value *asWords(Value *Bytes, Type *Words, IRBuilder<> &Builder) {
  if (auto *Cast = dyn_cast<BitCastInst>(Bytes); Cast && Cast->getSrcTy() == Words)
    return Cast->getOperand(0);
  // One poison byte must not spoil its neighbours.
  if (!isa<LoadInst, UndefValue>(Bytes) && !isGuaranteedNotToBePoison(Bytes))
    Bytes = Builder.CreateFreeze(Bytes);
  return Builder.CreateBitCast(Bytes, Words);
}

void packPhis(ArrayRef<PHINode *> Phis) {
  SmallSetVector<PHINode *, 8> All;
  auto Add = [&](Value *V) {
    unsigned Width = trackedWidth(V->getType());
    if (isa<PHINode>(V) && V->getType()->isIntOrIntVectorTy(8) && Width && Width % 32 == 0)
      All.insert(cast<PHINode>(V));
  };
  for_each(Phis, Add);
  for (unsigned Next = 0; Next < All.size(); ++Next) {
    for_each(All[Next]->incoming_values(), Add);
    for_each(All[Next]->users(), Add);
  }

  SmallVector<PHINode *> Packed;
  for (PHINode *Old : All) {
    IRBuilder<> Builder(Old);
    unsigned Count = trackedWidth(Old->getType()) / 32;
    Type *Word = Builder.getInt32Ty(),
         *Words = Count == 1 ? Word : FixedVectorType::get(Word, Count);
    Packed.push_back(Builder.CreatePHI(Words, Old->getNumIncomingValues()));
    // A freeze of the bytes would take them apart again.
    for (User *U : make_early_inc_range(Old->users()))
      if (auto *Freeze = dyn_cast<FreezeInst>(U)) {
        Builder.SetInsertPoint(Freeze);
        Freeze->replaceAllUsesWith(
            Builder.CreateBitCast(Builder.CreateFreeze(Packed.back()), Old->getType()));
        Freeze->eraseFromParent();
      }
    Builder.SetInsertPoint(Old->getParent()->getFirstInsertionPt());
    Old->replaceAllUsesWith(Builder.CreateBitCast(Packed.back(), Old->getType()));
  }
  for (auto [Old, New] : zip(All, Packed)) {
    for (auto [Incoming, Block] : zip(Old->incoming_values(), Old->blocks())) {
      // A block that comes twice must bring one value.
      IRBuilder<> Builder(Block->getTerminator());
      New->addIncoming(New->getBasicBlockIndex(Block) < 0
                           ? asWords(Incoming, New->getType(), Builder)
                           : New->getIncomingValueForBlock(Block),
                       Block);
    }
    Old->eraseFromParent();
  }
}

} // namespace wavefold
