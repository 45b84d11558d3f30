#include "backend-passes/bits/BitSources.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace wavefold {

BitSources::BitSources(Function &F) : Layout(F.getParent()->getDataLayout()) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      unsigned Depth = 0;
      std::optional<Bits> Result = wire(I, [&](Value *Operand) {
        if (!isa<Constant>(Operand)) {
          unsigned Number = entryOf(Operand);
          Depth = std::max(Depth, Entries[Number].Depth);
        }
        return of(Operand);
      });
      if (!Result || Depth == MaxDepth || is_contained(*Result, Bit::Unknown))
        continue;
      Numbers[&I] = Entries.size();
      Entries.push_back({&I, std::move(*Result), Depth + 1});
      Wired.emplace_back(&I);
    }
}

unsigned BitSources::entryOf(Value *V) {
  auto [Place, IsNew] = Numbers.try_emplace(V, Entries.size());
  if (IsNew) {
    KnownBits Known = computeKnownBits(V, Layout);
    Bits Own;
    for (unsigned Index = 0, Width = trackedWidth(V->getType()); Index < Width; ++Index)
      Own.push_back(Known.Zero[Index % Known.getBitWidth()] ? Bit::Zero
                                                            : Bit(Place->second, Index));
    Entries.push_back({V, std::move(Own), 0});
  }
  return Place->second;
}

bool BitSources::isWired(const Value *V) const {
  auto Place = Numbers.find(V);
  return Place != Numbers.end() && Entries[Place->second].Depth;
}

Bits BitSources::of(Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return bitsOfConstant(*C);
  unsigned Number = entryOf(V);
  return Entries[Number].Value;
}

Bits BitSources::asSource(Value *V) {
  Bits Result = of(V);
  if (isWired(V))
    for (auto [Index, B] : enumerate(Result))
      if (B.hasSource())
        B = Bit(entryOf(V), Index);
  return Result;
}

void BitSources::forEachWired(function_ref<void(Instruction &)> Visit) const {
  for (Value *I : reverse(Wired))
    if (I)
      Visit(*cast<Instruction>(I));
}

SmallVector<Instruction *> BitSources::diesWith(Instruction &Root,
                                                function_ref<bool(Instruction *)> Include) const {
  SmallVector<Instruction *> Dying = {&Root};
  SmallDenseMap<Instruction *, unsigned, 16> DyingUses;
  for (unsigned Next = 0; Next < Dying.size() && Next < 2 * MaxDepth; ++Next)
    for (Value *Operand : Dying[Next]->operands()) {
      auto *I = dyn_cast<Instruction>(Operand);
      if (I && I->getParent() == Root.getParent() &&
          (isWired(I) || I == quotientProductIn(*Dying[Next])) && I->hasNUses(++DyingUses[I]) &&
          (!Include || Include(I)))
        Dying.push_back(I);
    }
  return Dying;
}

Bits BitSources::through(ArrayRef<Instruction *> Expression) {
  SmallDenseMap<Value *, Bits> Inner;
  auto BitsOf = [&](Value *V) { return Inner.count(V) ? Inner[V] : asSource(V); };
  for (Instruction *I : reverse(Expression)) {
    Bits Result = wire(*I, BitsOf).value_or(Bits(trackedWidth(I->getType())));
    Inner[I] = std::move(Result);
  }
  return Inner[Expression.front()];
}

} // namespace wavefold
