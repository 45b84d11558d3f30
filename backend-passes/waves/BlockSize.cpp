// block-size: under a stated shape, blockDim is a constant, each work-item id stays below it, and
// the id in a dimension of size 1 is 0. LLVM does the same for reqd_work_group_size.
#include "backend-passes/waves/LaunchSize.h"
#include "lowering/WaveBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

constexpr unsigned MaxScalings = 6;

/// Whether \p V, or a multiple of it, has a user that \p Sought accepts.
static bool reaches(Value &V, function_ref<bool(Instruction &)> Sought, unsigned Steps = 0) {
  return any_of(V.users(), [&](User *U) {
    auto &I = *cast<Instruction>(U);
    return Sought(I) || (Steps < MaxScalings && isa<CastInst, MulOperator, ShlOperator>(I) &&
                         reaches(I, Sought, Steps + 1));
  });
}

/// In `i += blockDim.x`, a constant stride lets LLVM unroll and vectorise, which costs registers.
static bool isLoopStride(Instruction &Size) {
  return reaches(Size, [](Instruction &Step) {
    return isa<AddOperator, SubOperator, GEPOperator>(Step) && any_of(Step.users(), [&](User *U) {
             return isa<PHINode>(U) && is_contained(Step.operands(), U);
           });
  });
}

/// Where an id is only added and scaled, a bound simplifies nothing and makes LLVM split the sums.
static bool gainsFromBound(Instruction &Id) {
  return reaches(Id, [](Instruction &I) {
    return isa<ICmpInst, PHINode>(I) || I.isIntDivRem() ||
           is_contained({Instruction::And, Instruction::LShr, Instruction::AShr}, I.getOpcode());
  });
}

static void boundId(RuleContext &Context, CallBase &Id, unsigned Limit) {
  ConstantRange Range(APInt(32, 0), APInt(32, Limit));
  if (Limit == 1) {
    if (Context.mayRewrite(Id, "this work-item id is always 0"))
      Context.replace(Id, ConstantInt::get(Id.getType(), 0));
  } else if ((!Id.getRange() || !Range.contains(*Id.getRange())) && gainsFromBound(Id)) {
    Id.addRangeRetAttr(Range);
    Context.markChanged();
  }
}

void foldBlockSize(RuleContext &Context) {
  const BlockShape &Shape = Context.Shape;
  if (!Context.F.hasFnAttribute(BlockAttribute) || !Shape.saysAnything())
    return;
  bool IsGuarded = Context.F.hasFnAttribute(GuardedAttribute);
  for (Instruction &I : instructions(Context.F)) {
    if (std::optional<unsigned> Dimension = workItemDimension(&I)) {
      if (unsigned Size = Shape.Size[*Dimension])
        boundId(Context, cast<CallBase>(I), Size);
    } else if (std::optional<unsigned> Dimension = launchSizeDimension(&I, Shape)) {
      if (unsigned Size = Shape.Size[*Dimension];
          Size && !IsGuarded && (Context.When == Stage::Late || !isLoopStride(I))) {
        if (Context.mayRewrite(I, "the block size is " + Twine(Size)))
          Context.replace(I, ConstantInt::get(I.getType(), Size));
      }
    }
  }
}

// The bounds let LLVM turn row + x into row | x, which loop strength reduction does not reuse: it
// would compute the sum a second time.
void restoreIdSums(RuleContext &Context) {
  if (!Context.F.hasFnAttribute(BlockAttribute) || !Context.Shape.Size[0])
    return;
  for (IntrinsicInst *X : Context.callsOf(Intrinsic::amdgcn_workitem_id_x))
    for (User *U : to_vector(X->users())) {
      auto *Or = dyn_cast<PossiblyDisjointInst>(U);
      if (Or && Or->isDisjoint() && !isa<Constant>(Or->getOperand(1)))
        Context.replace(*Or, IRBuilder<>(Or).CreateAdd(Or->getOperand(0), Or->getOperand(1), "",
                                                       /*HasNUW=*/true, /*HasNSW=*/true));
    }
}

} // namespace wavefold
