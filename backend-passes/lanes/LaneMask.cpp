// lane-mask: a condition that lives in a scalar mask needs no vector compare.
//   condition on the lane id alone --> inverse_ballot(constant)
//   own bit of a uniform mask      --> inverse_ballot(mask)
//   own bit of ballot(c)           --> c
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/lanes/MaskBits.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// An instruction whose result says whether any of some bits of a value is set.
struct BitTest {
  Value *Tested;
  uint64_t Bits;
  bool Inverted;
};

std::optional<BitTest> asBitTest(Instruction &I) {
  if (!I.getType()->isIntegerTy())
    return std::nullopt;
  Value *V;
  if (match(&I, m_And(m_Value(V), m_One())) ||
      (I.getType()->isIntegerTy(1) && match(&I, m_Trunc(m_Value(V)))))
    return BitTest{V, 1, false};
  auto *Compare = dyn_cast<ICmpInst>(&I);
  if (!Compare)
    return std::nullopt;
  V = Compare->getOperand(0);
  Value *Bound = Compare->getOperand(1);
  CmpInst::Predicate Predicate = Compare->getPredicate();
  if (Compare->isEquality() && match(Bound, m_Zero()))
    return BitTest{V, ~0ull, Predicate == CmpInst::ICMP_EQ};
  bool IsNegative = Predicate == CmpInst::ICMP_SLT && match(Bound, m_ZeroInt());
  if (IsNegative || (Predicate == CmpInst::ICMP_SGT && match(Bound, m_AllOnes())))
    return BitTest{V, laneBit((V->getType()->getScalarSizeInBits() - 1) % 64), !IsNegative};
  return std::nullopt;
}

class LaneMaskRewriter {
public:
  LaneMaskRewriter(RuleContext &Context, const LaneTables &Tables)
      : Context(Context), Tables(Tables), Uniformity(Context),
        Cycles(Context.analysis<CycleAnalysis>()) {}

  void rewriteOwnBit(Instruction &I) {
    std::optional<BitTest> Test = asBitTest(I);
    if (!Test || Tables.values(&I) || all_of(I.users(), [&](User *U) { return Gone.contains(U); }))
      return;
    std::optional<uint64_t> Bits;
    auto View = MaskBits::find(Test->Tested, Test->Bits, Tables, [&](const MaskBits &View) {
      Bits = View.follows(laneBit, Context.GPU.waveSize());
      return Bits && all_of(View.Factors, [&](Value *V) { return isScalarAt(V, I); });
    });
    if (!View)
      return;

    WaveBuilder Builder(Context, &I);
    Value *Mask = View->emitMask(Builder, *Bits);
    Value *Voted = votedCondition(Mask, *I.getParent());
    Value *Bit = Voted ? Voted : Builder.inverseBallot(Mask);
    if (Context.mayRewrite(I, Voted ? "a lane's own bit of a ballot is its vote"
                                    : "reading the lane's own bit from the scalar mask"))
      replace(I, Builder.CreateZExt(Test->Inverted ? Builder.CreateNot(Bit) : Bit, I.getType()));
  }

  void rewriteConstantMask(Instruction &I) {
    if (!I.getType()->isIntegerTy(1) || !Tables.values(&I) ||
        all_of(I.users(), [&](User *U) { return Gone.contains(U); }))
      return;
    LaneMask Lanes = Tables.mayBe(true, &I);
    if (!Lanes || Lanes == Tables.existingLanes())
      return;
    // LLVM would turn the mask into a vector and compare that.
    for (User *U : to_vector(I.users()))
      if (match(U, m_Intrinsic<Intrinsic::amdgcn_ballot>()) &&
          U->getType()->isIntegerTy(Context.GPU.waveSize())) {
        WaveBuilder Builder(Context, cast<Instruction>(U));
        replace(*cast<Instruction>(U), Builder.CreateAnd(Builder.ballot(Builder.getTrue()), Lanes));
      }
    WaveBuilder Builder(Context, &I);
    if (Context.mayRewrite(I,
                           "this condition is the constant lane mask 0x" + Twine::utohexstr(Lanes)))
      replace(I, Builder.isLaneIn(Lanes));
  }

private:
  /// The analysis does not know the values that this rule has added.
  bool isScalarAt(Value *V, const Instruction &At) const {
    return !Added.contains(V) && Uniformity.holdsFor(V) && !leavesLoop(V, At, Cycles);
  }

  void replace(Instruction &Old, Value *New) {
    Gone.insert(&Old);
    Added.insert(New);
    Context.replace(Old, New);
    Context.eraseIfUnused(New);
  }

  RuleContext &Context;
  const LaneTables &Tables;
  const SureUniformity Uniformity;
  const CycleInfo &Cycles;
  SmallPtrSet<const Value *, 16> Gone, Added;
};

} // namespace

void rewriteLaneMasks(RuleContext &Context) {
  LaneTables Tables(Context);
  if (Tables.instructions().empty())
    return;
  LaneMaskRewriter Rewriter(Context, Tables);
  // Users first: once the outermost test is rewritten, those inside it are dead.
  auto Original = to_vector(make_pointer_range(instructions(Context.F)));
  for (Instruction *I : reverse(Original))
    Rewriter.rewriteOwnBit(*I);
  for (Instruction *I : reverse(Tables.instructions()))
    Rewriter.rewriteConstantMask(*I);
}

} // namespace wavefold
