#include "backend-passes/formats/CodeBatch.h"

#include "backend-passes/common/ColdSide.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace wavefold {

SmallVector<CodeField, 8> codesOf(ArrayRef<Slot> Slots) {
  return to_vector<8>(map_range(Slots, std::mem_fn(&Slot::Code)));
}

Instruction *placeOf(Instruction &Root) {
  return isa<PHINode>(Root) ? &*Root.getParent()->getFirstInsertionPt() : &Root;
}

/// Whether any of the codes may be a rare one, four bytes at a time.
static Value *mayHoldRareCode(CodeWriter &Writer, const Decoding &With, ArrayRef<Slot> Slots) {
  SmallMapVector<Value *, uint32_t, 4> TopBits;
  for (const Slot &Each : Slots) {
    auto [Word, Byte] = Writer.byteOf(Each.Code);
    TopBits[Word] |= 0x80u << 8 * Byte;
  }
  SmallVector<Value *, 4> Hits;
  for (auto [Word, Used] : TopBits) {
    // All ones carry into the top bit, and so does a borrow from all zeros.
    Value *Low = Writer.CreateAnd(Word, (With.RareMask & 0x7f) * EachByte);
    Value *Carried =
        With.RareMask == With.RareBits
            ? Writer.CreateAdd(Low, Writer.getInt32((With.RareMask & -With.RareMask) * EachByte))
            : Writer.CreateAnd(Writer.CreateSub(Writer.getInt32(0x80 * EachByte), Low), Word);
    Hits.push_back(Writer.CreateAnd(Carried, Used));
  }
  return Writer.CreateIsNotNull(Writer.CreateOr(Hits));
}

static void mendExceptions(CodeWriter &Writer, const CodeBatch &Batch,
                           MutableArrayRef<Value *> Pairs) {
  const Decoding &With = Batch.Chosen;
  Instruction *Next = &*Writer.GetInsertPoint();
  BasicBlock *Head = Next->getParent();
  enterColdSide(Writer, mayHoldRareCode(Writer, With, Batch.Slots));
  SmallVector<Value *, 4> Mended(Pairs);
  for (auto [Number, Each] : enumerate(Batch.Slots)) {
    auto [Word, Byte] = Writer.byteOf(Each.Code);
    Value *Code = Writer.CreateAnd(Writer.CreateLShr(Word, uint64_t(8) * Byte), 255);
    Value *Result = Writer.CreateExtractElement(Pairs[Number / 2], Number % 2);
    for (uint32_t Rare : With.Exceptions)
      Result = Writer.CreateSelect(
          Writer.CreateICmpEQ(Code, Writer.getInt32(Rare)),
          Writer.CreateBitCast(
              Writer.getIntN(With.Format->getScalarSizeInBits(), (*With.Table)[Rare]), With.Format),
          Result);
    Mended[Number / 2] = Writer.CreateInsertElement(Mended[Number / 2], Result, Number % 2);
  }
  BasicBlock *Cold = Writer.GetInsertBlock();
  Writer.SetInsertPoint(Next);
  for (auto [Pair, IfRare] : zip(Pairs, Mended)) {
    PHINode *Phi = Writer.CreatePHI(Pair->getType(), 2);
    Phi->addIncoming(Pair, Head);
    Phi->addIncoming(IfRare, Cold);
    Pair = Phi;
  }
}

SmallVector<std::pair<Instruction *, Value *>> writeBatch(const CodeBatch &Batch) {
  CodeWriter Writer(placeOf(*Batch.Roots.front()), Batch.Chosen.width(), Batch.Chosen.Flip);
  SmallVector<Value *, 4> Pairs = Batch.Chosen.write(Writer, codesOf(Batch.Slots));
  if (auto [Number, IsSubtracted] = Batch.Offset; Number) {
    Value *Both = Writer.CreateVectorSplat(2, Writer.CreateSIToFP(Number, Writer.getHalfTy()));
    for (Value *&Pair : Pairs)
      Pair = IsSubtracted ? Writer.CreateFSub(Pair, Both) : Writer.CreateFAdd(Pair, Both);
  }
  if (!Batch.Chosen.Exceptions.empty())
    mendExceptions(Writer, Batch, Pairs);
  SmallVector<std::pair<Instruction *, Value *>> Results;
  for (Instruction *Root : Batch.Roots) {
    Value *New = PoisonValue::get(Root->getType());
    for (auto [Number, Each] : enumerate(Batch.Slots))
      if (Each.Root == Root) {
        Value *One =
            Writer.CreateBitCast(Writer.CreateExtractElement(Pairs[Number / 2], Number % 2),
                                 Root->getType()->getScalarType());
        New =
            Root->getType()->isVectorTy() ? Writer.CreateInsertElement(New, One, Each.Index) : One;
      }
    Results.emplace_back(Root, New);
  }
  return Results;
}

} // namespace wavefold
