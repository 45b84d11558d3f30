// packed-bytes: the same operations on each byte of a word, in any spelling --> code on the word.
#include "backend-passes/packed/ByteReader.h"
#include "backend-passes/packed/Packer.h"
#include "backend-passes/packed/StockCost.h"
#include "backend-passes/packed/WordPhis.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Whether \p I is the kind of instruction that puts bytes together, or holds them.
bool mayHoldBytes(const Instruction &I) {
  unsigned Width = trackedWidth(I.getType());
  if (!Width || Width % 32 || isa<LoadInst, PHINode>(I))
    return false;
  if (I.getType()->isIntOrIntVectorTy(8))
    return !isa<BitCastInst>(I);
  if (isa<BitCastInst>(I))
    return I.getOperand(0)->getType()->isIntOrIntVectorTy();
  return is_contained({Instruction::Or, Instruction::Add, Instruction::Xor}, I.getOpcode()) &&
         any_of(I.operands(), [&](const Value *V) {
           return isa<Instruction>(V) &&
                  computeKnownBits(V, I.getDataLayout()).countMinTrailingZeros() >= 8;
         });
}

/// An extension costs the same from a byte of a word as from a byte in a register of its own.
bool needsUnpacking(const User *U) {
  if (isa<ExtractElementInst>(U))
    return any_of(U->users(), needsUnpacking);
  return !takesWords(U) && !isa<PHINode, ZExtInst, SExtInst>(U);
}

/// Most of the new scalar instructions set constants, which a loop does not repeat.
bool isShorter(Cost After, Cost Before) {
  if (!After.Vector && !Before.Vector)
    return After.Scalar < Before.Scalar;
  return After.Vector < Before.Vector && After.total() <= Before.total() + 2;
}

class PackedBytesRewriter {
public:
  explicit PackedBytesRewriter(RuleContext &Context) : Context(Context), Sources(Context.F) {}

  void visit(Instruction &Root) {
    ByteReader Reader(Sources, Ranges);
    SmallVector<Lanes, 2> Words(trackedWidth(Root.getType()) / 32);
    Bits Own = Sources.of(&Root);
    unsigned Understood = 0;
    for (auto [Index, Word] : enumerate(Words))
      for (auto [Lane, Byte] : enumerate(Word)) {
        Byte = Reader.byteOf(&Root, int(32 * Index + 8 * Lane));
        ArrayRef<Bit> Before = ArrayRef(Own).slice(32 * Index + 8 * Lane, 8);
        Understood +=
            !Byte->isWire() || !satisfies(*Byte->Place, Before) || signedWidthOf(Before) < 8;
      }
    // What only moves bits is left to the rule permute, which knows little of vectors of bytes.
    if ((Understood < 2 && !(isUnpacked(Root) && isa<BinaryOperator>(Root))) ||
        Reader.metUnknownBits())
      return;

    Expression Old(Root, Sources, uniformity());
    SmallPtrSet<Value *, 4> Kept;
    if (!attempt(Root, Words, Reader.Pool, Old, Kept))
      attempt(Root, Words, Reader.Pool, Old, Kept);
    if (Root.use_empty())
      RecursivelyDeleteTriviallyDeadInstructions(&Root);
  }

  /// Brings what lies around the new code into its form.
  void finish() {
    SmallVector<PHINode *> Left;
    for (Value *Phi : Phis)
      if (Phi)
        Left.push_back(cast<PHINode>(Phi));
    packPhis(Left);
    if (!LocalTables.empty())
      promoteLocalTables(Context.F, LocalTables);
  }

private:
  const UniformityInfo &uniformity() { return Context.analysis<UniformityInfoAnalysis>(); }

  /// Gives false if it has found vectors that stay anyway, and has added them to \p Kept.
  bool attempt(Instruction &Root, ArrayRef<Lanes> Words, Terms &Pool, const Expression &Old,
               SmallPtrSetImpl<Value *> &Kept) {
    Draft Out(Root, Sources, uniformity(), Context.GPU);
    Packer Pack(Pool, Old, Out, Kept);
    SmallVector<Word, 2> Code;
    for (const Lanes &Bytes : Words) {
      std::optional<Word> Whole = Pack.pack(Bytes);
      if (!Whole)
        return true;
      Code.push_back(*Whole);
    }
    auto OnlyMoves = [](const Lanes &Bytes) { return all_of(Bytes, std::mem_fn(&Term::isWire)); };
    if (!Pack.computes() && !all_of(Words, OnlyMoves))
      return true;

    Value *New = PoisonValue::get(FixedVectorType::get(Out.getInt32Ty(), Code.size()));
    for (auto [Index, Whole] : enumerate(Code))
      New = Code.size() == 1 ? Pack.emit(Whole)
                             : Out.CreateInsertElement(New, Pack.emit(Whole), Index);
    New = Out.CreateBitCast(New, Root.getType());

    // What the new code reads now has one more user.
    SmallVector<Instruction *> Dying = Old.dying();
    size_t KeptBefore = Kept.size();
    for (Value *Vector : Pack.Recomputed)
      if (!is_contained(Dying, Vector))
        Kept.insert(Vector);
    if (!KeptBefore && !Kept.empty())
      return false;

    Cost Before = stockCostOf(Dying, Sources, uniformity(), Context.GPU), After = Pack.costOf(Code);
    bool Uniform = !compat::isDivergent(uniformity(), &Root);
    if (isUnpacked(Root) && any_of(Root.users(), needsUnpacking))
      (Uniform ? After.Scalar : After.Vector) += 4 * Code.size();
    if ((Uniform && After.Vector) || !isShorter(After, Before)) {
      Context.missed(Root, "code on whole words would be no shorter");
      return true;
    }
    if (!Context.mayRewrite(Root, "computed on packed bytes in " +
                                      Twine(Uniform ? After.Scalar : After.Vector) +
                                      (Uniform ? " scalar" : " vector") + " instruction(s)"))
      return true;
    append_range(Phis, Old.phis());
    Context.replace(Root, New);
    append_range(LocalTables, Pack.LocalTables);
    return true;
  }

  RuleContext &Context;
  BitSources Sources;
  TableRanges Ranges;
  SmallVector<WeakVH> Phis;
  SmallVector<AllocaInst *, 1> LocalTables;
};

} // namespace

void packByteArithmetic(RuleContext &Context) {
  SmallVector<WeakVH> Roots;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
    for (Instruction &I : *Block)
      if (mayHoldBytes(I))
        Roots.emplace_back(&I);
  if (Roots.empty())
    return;

  // Users first, so that a chain is rewritten as a whole.
  PackedBytesRewriter Rewriter(Context);
  for (Value *Root : reverse(Roots))
    if (Root && !Root->use_empty())
      Rewriter.visit(*cast<Instruction>(Root));
  Rewriter.finish();
}

} // namespace wavefold
