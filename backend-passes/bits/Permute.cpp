// The rules permute and bit-reverse: an expression that only moves bits --> the shortest code for
// the same bits. They differ only in whether that code holds a reversal.
#include "backend-passes/bits/Gather.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// LLVM gives each element of such a vector a register, except on its way from and to memory.
bool isByteVector(const Type *Ty) { return Ty->isVectorTy() && Ty->getScalarSizeInBits() < 16; }

/// LLVM finds short cuts in uniform code that the estimate misses, so a replacement of several
/// instructions must win by a margin there.
bool isShorter(Cost After, Cost Before, bool Scalar, bool Mixed) {
  if (Scalar)
    return After.total() + (After.total() > 1) < Before.total();
  if (Mixed && After.total() > 1)
    return After.Vector + (After.Vector > 1) < Before.Vector && After.total() + 1 < Before.total();
  return After.Vector < Before.Vector && After.total() <= Before.total();
}

class BitMoveRewriter {
public:
  BitMoveRewriter(RuleContext &Context, bool Reversals)
      : Context(Context), Sources(Context.F), Reversals(Reversals) {}

  void run() {
    Sources.forEachWired([&](Instruction &Root) {
      if (!Settled.contains(&Root) && !Root.use_empty())
        visit(Root);
    });
  }

private:
  /// Why the back end does better with this source as it is written, if it does.
  const char *objectionTo(ArrayRef<Bit> Wanted, bool Scalar) {
    for (Bit B : Wanted) {
      Value *Source = B.hasSource() ? Sources.sourceOf(B) : nullptr;
      if (!Source)
        continue;
      if (!isa<LoadInst>(Source) && isByteVector(Source->getType()))
        return "the bytes of a computed vector are in separate registers";
      if (isa<LoadInst>(Source) && trackedWidth(Source->getType()) < 32 && !Reversals)
        return "the back end can merge narrow loads, or load them into place";
      if (Scalar && match(Source, m_Intrinsic<Intrinsic::amdgcn_perm>()))
        return "the result of a permute is in a vector register, even if it is uniform";
    }
    return nullptr;
  }

  /// The root's bits in terms of some of its inputs, and the scalar instructions that those need.
  struct View {
    Bits Wanted;
    uint64_t KeptScalar;
  };

  void visit(Instruction &Root) {
    Bits Deep = Sources.of(&Root);
    if (Reversals && !hasMirroredBits(Deep))
      return;
    if (isByteVector(Root.getType()) &&
        !all_of(Root.users(), [](User *U) { return isa<StoreInst, BitCastInst>(U); }))
      return;
    const UniformityInfo &Uniformity = Context.analysis<UniformityInfoAnalysis>();
    auto IsUniform = [&](const Value *V) { return !compat::isDivergent(Uniformity, V); };
    auto CostOf = [&](ArrayRef<Instruction *> Expression) {
      return costOf(Expression, {Context.GPU, [&](Value *V) { return Sources.of(V); }, IsUniform,
                                 /*CountsUncertainFolds=*/true});
    };
    SmallVector<Instruction *> Dying = Sources.diesWith(Root);
    Cost Before = CostOf(Dying);
    if (Before.total() < 2)
      return;

    // Reading a value that stays anyway can be shorter than reading what it was made from.
    SmallVector<View, 3> Views = {{Sources.through(Dying), 0}};
    if (Views[0].Wanted != Deep)
      Views.push_back({Deep, 0});
    // So can leaving the uniform part to the scalar unit.
    bool Mixed = !IsUniform(&Root) && any_of(Dying, IsUniform);
    if (Mixed) {
      auto Varying = Sources.diesWith(Root, std::not_fn(IsUniform));
      Views.push_back({Sources.through(Varying),
                       Before.Scalar - std::min(Before.Scalar, CostOf(Varying).Scalar)});
    }

    std::optional<Cost> After = improve(Root, Views, Before, Mixed, Uniformity);
    if (Root.use_empty())
      RecursivelyDeleteTriviallyDeadInstructions(&Root);
    // Rewriting a part of code that is as short as it gets would only hide the whole from LLVM.
    else if (After && After->Vector <= Before.Vector)
      Settled.insert(Dying.begin(), Dying.end());
  }

  /// Gives the cost of the best code that it found, used or not.
  std::optional<Cost> improve(Instruction &Root, ArrayRef<View> Views, Cost Before, bool Mixed,
                              const UniformityInfo &Uniformity) {
    Draft Code(Root, Sources, Uniformity, Context.GPU);
    bool Scalar = !compat::isDivergent(Uniformity, &Root);
    Value *Best = nullptr;
    Cost After;
    for (const View &V : Views) {
      if (hasMirroredBits(V.Wanted) != Reversals)
        continue;
      if (const char *Objection = objectionTo(V.Wanted, Scalar)) {
        Context.missed(Root, Objection);
        return Before;
      }
      size_t Mark = Code.mark();
      Value *New = gather(Code, V.Wanted, Root.getType(), Scalar);
      Cost Price = Code.costSince(Mark);
      Price.Scalar += V.KeptScalar;
      if (New && (!Best || Price < After))
        std::tie(Best, After) = std::pair(New, Price);
    }
    if (!Best)
      return std::nullopt;
    if (isShorter(After, Before, Scalar, Mixed)) {
      if (Context.mayRewrite(Root, Twine(Reversals ? "reversed" : "moved") + " these bits in " +
                                       Twine(Scalar ? After.Scalar : After.Vector) +
                                       (Scalar ? " scalar" : " vector") + " instruction(s)"))
        Context.replace(Root, Best);
    }
    return After;
  }

  RuleContext &Context;
  BitSources Sources;
  bool Reversals;
  SmallPtrSet<Instruction *, 16> Settled;
};

} // namespace

void foldBitReversals(RuleContext &Context) { BitMoveRewriter(Context, /*Reversals=*/true).run(); }

void foldPermutes(RuleContext &Context) { BitMoveRewriter(Context, /*Reversals=*/false).run(); }

} // namespace wavefold
