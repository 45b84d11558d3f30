// dot-product: dot4(a, b, 0) * scale --> a dot4 with an inline 0, and a 24-bit multiply.
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr Intrinsic::ID Dots[] = {Intrinsic::amdgcn_sdot4, Intrinsic::amdgcn_udot4,
                                  Intrinsic::amdgcn_sudot4};
/// No dot4 is further from 0 than this. A sum of 32 still fits in 24 signed bits.
constexpr uint64_t MaxDot = uint64_t(4) * 255 * 255;
constexpr uint64_t Max24 = (1 << 23) - 1;

/// The greatest magnitude of values that are made of dot products.
class DotBounds {
public:
  void learn(Instruction &I) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    uint64_t Bound = Max24 + 1;
    if (Call && is_contained(Dots, Call->getIntrinsicID())) {
      // An unsigned dot product that clamps takes a negative addend for a huge one, and stays
      // between it and -1.
      Bound = MaxDot + of(Call->getArgOperand(Call->arg_size() - 2));
    } else if (is_contained({Instruction::Add, Instruction::Sub}, I.getOpcode()) &&
               any_of(I.operands(), [&](Value *V) { return has(V); })) {
      Bound = of(I.getOperand(0)) + of(I.getOperand(1));
    }
    if (Bound <= Max24)
      Known[&I] = Bound;
  }

  bool has(const Value *V) const { return Known.count(V); }

private:
  uint64_t of(const Value *V) const {
    if (has(V))
      return Known.lookup(V);
    auto *Number = dyn_cast<ConstantInt>(V);
    return Number ? Number->getValue().abs().getZExtValue() : Max24 + 1;
  }

  DenseMap<const Value *, uint64_t> Known;
};

} // namespace

void narrowDotProducts(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Calls = Context.callsOf(Dots);
  if (Calls.empty())
    return;

  // LLVM prefers v_dot4c, which adds to its destination. That cannot clamp, and here nothing does.
  for (IntrinsicInst *Call : Calls)
    if (Context.GPU.hasAccumulatingDot() &&
        match(Call,
              m_Intrinsic<Intrinsic::amdgcn_sdot4>(m_Value(), m_Value(), m_Zero(), m_Zero())) &&
        !isa<Constant>(Call->getArgOperand(0)) && !isa<Constant>(Call->getArgOperand(1)) &&
        Context.mayRewrite(*Call, "started a dot product from an inline 0"))
      Call->setArgOperand(3, ConstantInt::getTrue(Call->getContext()));

  DotBounds Bounds;
  const DataLayout &Layout = Context.F.getDataLayout();
  for (Instruction &I : instructions(Context.F)) {
    Bounds.learn(I);
    Value *A = nullptr, *B = nullptr;
    auto IsSmall = [&](Value *V) {
      return Bounds.has(V) || ComputeMaxSignificantBits(V, Layout) <= 24;
    };
    if (!match(&I, m_Mul(m_Value(A), m_Value(B))) || (!Bounds.has(A) && !Bounds.has(B)) ||
        !IsSmall(A) || !IsSmall(B) ||
        !compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), &I))
      continue;
    if (Context.mayRewrite(I, "scaled a dot product with a 24-bit multiply"))
      Context.replace(
          I, IRBuilder<>(&I).CreateIntrinsic(I.getType(), Intrinsic::amdgcn_mul_i24, {A, B}));
  }
}

} // namespace wavefold
