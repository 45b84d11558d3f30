// byte-lookup: bytes picked from one or two words by run-time indices --> v_perm_b32.
#include "backend-passes/bits/BitSources.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Whether the low byte of \p I is a byte of its first operand, chosen by its second. An index
/// past the table gives poison in both spellings.
bool isLookup(const Instruction &I) {
  if (I.getNumOperands() != 2 || isa<Constant>(I.getOperand(1)))
    return false;
  unsigned Width = trackedWidth(I.getOperand(0)->getType());
  if (Width != 32 && Width != 64)
    return false;
  if (isa<ExtractElementInst>(I))
    return I.getType()->isIntegerTy(8);
  return match(&I, m_Shr(m_Value(), m_Value())) && I.getType()->isIntegerTy() &&
         computeKnownBits(I.getOperand(1), I.getDataLayout()).countMinTrailingZeros() >= 3;
}

bool onlyLowByteIsRead(const Value &V) {
  return V.getType()->isIntegerTy(8) || all_of(V.users(), [](const User *U) {
           const APInt *Mask = nullptr;
           return (isa<TruncInst>(U) && onlyLowByteIsRead(*U)) ||
                  (match(U, m_And(m_Value(), m_APInt(Mask))) && Mask->ule(0xff));
         });
}

Value *indexOf(Instruction &Lookup, IRBuilder<> &Builder) {
  Value *Index = Lookup.getOperand(1), *Bytes = nullptr;
  if (!Lookup.isShift())
    return Builder.CreateZExtOrTrunc(Index, Builder.getInt32Ty());
  // The shift may drop high bits, but only the low byte of the result is ever used.
  if (match(Index, m_ZExtOrSelf(m_Shl(m_Value(Bytes), m_SpecificInt(3)))) &&
      Bytes->getType()->getIntegerBitWidth() >= 16)
    return Builder.CreateZExtOrTrunc(Bytes, Builder.getInt32Ty());
  return Builder.CreateLShr(Builder.CreateZExtOrTrunc(Index, Builder.getInt32Ty()), 3);
}

Value *permuteTable(Value *Table, Value *Selector, IRBuilder<> &Builder) {
  Type *Word = Builder.getInt32Ty();
  if (Table->getType()->isVectorTy() && !isGuaranteedNotToBePoison(Table))
    Table = Builder.CreateFreeze(Table);
  unsigned Width = trackedWidth(Table->getType());
  Table = Builder.CreateBitCast(Table, Builder.getIntNTy(Width));
  Value *Low = Builder.CreateTrunc(Table, Word);
  Value *High = Width == 64 ? Builder.CreateTrunc(Builder.CreateLShr(Table, 32), Word) : Low;
  return Builder.CreateIntrinsic(Word, Intrinsic::amdgcn_perm, {High, Low, Selector});
}

class LookupFolder {
public:
  LookupFolder(RuleContext &Context, ArrayRef<Instruction *> Candidates)
      : Context(Context), Sources(Context.F), Open(Candidates.begin(), Candidates.end()) {}

  void mergeWords() {
    Sources.forEachWired([&](Instruction &Root) { merge(Root); });
  }
  bool isOpen(Instruction *Lookup) const { return Open.contains(Lookup); }

private:
  /// Up to four look-ups in one table, each in a byte of \p Root, take one permute.
  void merge(Instruction &Root) {
    Bits Word = Sources.of(&Root);
    if (Word.size() != 16 && Word.size() != 32)
      return;
    SmallVector<Instruction *, 4> Lookups;
    Value *Table = nullptr;
    for (unsigned Start = 0; Start < Word.size(); Start += 8) {
      ArrayRef<Bit> Byte = ArrayRef(Word).slice(Start, 8);
      if (satisfies(Bits(8, Bit::Zero), Byte)) {
        Lookups.push_back(nullptr);
        continue;
      }
      const Bit *First = find_if(Byte, [](Bit B) { return B.hasSource(); });
      auto *Lookup =
          First != Byte.end() ? dyn_cast<Instruction>(Sources.sourceOf(*First)) : nullptr;
      if (!Open.contains(Lookup) || !satisfies(Sources.of(Lookup), Byte) ||
          (Table && Table != Lookup->getOperand(0)))
        return;
      Table = Lookup->getOperand(0);
      Lookups.push_back(Lookup);
    }
    SmallPtrSet<Instruction *, 4> Distinct(Lookups.begin(), Lookups.end());
    Distinct.erase(nullptr);
    if (Distinct.size() < 2)
      return;
    SmallVector<Instruction *> Dying = Sources.diesWith(Root);
    for (Instruction *Lookup : Distinct)
      if (!all_of(Lookup->users(), [&](User *U) { return is_contained(Dying, U); }))
        return;

    // Written plainly: the permute rule shortens the selector next.
    IRBuilder<> Builder(&Root);
    Value *Selector = nullptr;
    for (auto [Byte, Lookup] : enumerate(Lookups)) {
      Value *Index =
          Lookup ? Builder.CreateAnd(indexOf(*Lookup, Builder), 0xff) : Builder.getInt32(PermZero);
      Index = Byte ? Builder.CreateShl(Index, Byte * 8) : Index;
      Selector = Selector ? Builder.CreateOr(Selector, Index) : Index;
      Open.erase(Lookup);
    }
    Value *Result = permuteTable(Table, Selector, Builder);
    Result = Builder.CreateTrunc(Result, Builder.getIntNTy(Word.size()));
    if (Context.mayRewrite(Root,
                           "looked up " + Twine(Distinct.size()) + " bytes in one v_perm_b32"))
      Context.replace(Root, Builder.CreateBitCast(Result, Root.getType()));
  }

  RuleContext &Context;
  BitSources Sources;
  SmallPtrSet<Instruction *, 8> Open;
};

} // namespace

void foldByteLookups(RuleContext &Context) {
  SmallVector<Instruction *> Lookups, Singles;
  for (Instruction &I : instructions(Context.F)) {
    if (!isLookup(I))
      continue;
    const UniformityInfo &Uniformity = Context.analysis<UniformityInfoAnalysis>();
    if (!compat::isDivergent(Uniformity, &I))
      continue;
    Lookups.push_back(&I);
    // Alone, a look-up beats only a 64-bit shift, and only if the table needs no move.
    Value *Table = I.getOperand(0);
    if (trackedWidth(Table->getType()) == 64 && compat::isDivergent(Uniformity, I.getOperand(1)) &&
        (Context.GPU.constantBusLimit() > 1 || compat::isDivergent(Uniformity, Table)) &&
        onlyLowByteIsRead(I))
      Singles.push_back(&I);
  }
  if (Lookups.empty())
    return;

  LookupFolder Folder(Context, Lookups);
  Folder.mergeWords();
  for (Instruction *Lookup : Singles) {
    if (!Folder.isOpen(Lookup))
      continue;
    IRBuilder<> Builder(Lookup);
    Value *Word = permuteTable(Lookup->getOperand(0), indexOf(*Lookup, Builder), Builder);
    // A flag such as nuw speaks of the bits that now differ.
    for (User *U : Lookup->users())
      if (Lookup->isShift())
        cast<Instruction>(U)->dropPoisonGeneratingFlags();
    if (Context.mayRewrite(*Lookup, "looked up a byte with v_perm_b32"))
      Context.replace(*Lookup, Builder.CreateZExtOrTrunc(Word, Lookup->getType()));
  }
}

} // namespace wavefold
