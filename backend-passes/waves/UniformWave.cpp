// uniform-wave: f(id) --> f(readfirstlane(id)), where the block shape proves f equal in all lanes.
// The rewrite is tried, LLVM's uniformity analysis shows what follows from it, and whatever does
// not pay is taken back.
#include "backend-passes/common/StaleLoads.h"
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/waves/ScalarGain.h"
#include "backend-passes/waves/VaryingBits.h"
#include "lowering/Compat.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxClonedSteps = 8;

bool isReadFirstLane(const User *U) {
  return match(U, m_Intrinsic<Intrinsic::amdgcn_readfirstlane>());
}

/// Builds the scalar twins of uniform values.
class Scalarizer {
public:
  Scalarizer(RuleContext &Context, const VaryingBits &Bits) : Context(Context), Bits(Bits) {}

  /// Whether \p I is where a value first becomes uniform.
  bool isRoot(Instruction &I) const {
    const WaveFact &Fact = *Bits.find(&I);
    return !Fact.Varying && !Fact.Known.isConstant() && !all_of(I.users(), isReadFirstLane) &&
           (workItemDimension(&I) || soleVaryingOperand(I));
  }

  /// Any one lane's input gives the result, so the steps that lead only to \p I run on the first
  /// lane's. Two inputs could come from different lanes, so there is always just one.
  Value *scalarTwin(Instruction &I, unsigned Steps = 0) {
    Use *Varying = soleVaryingOperand(I);
    bool Dies = Steps == 0 || I.hasOneUse() || isa<CastInst>(I);
    if (!Varying || !Dies || Steps == MaxClonedSteps)
      return firstLaneOf(I);
    Instruction *Twin = I.clone();
    Twin->setOperand(Varying->getOperandNo(), scalarTwin(*cast<Instruction>(*Varying), Steps + 1));
    Twin->dropPoisonGeneratingAnnotations();
    IRBuilder<>(&I).Insert(Twin);
    Context.eraseIfUnused(Twin);
    return Twin;
  }

private:
  /// Null unless exactly one operand varies, and that one comes from the work-item ids.
  Use *soleVaryingOperand(Instruction &I) const {
    uint8_t Varying = Bits.find(&I)->VaryingOperands;
    Use *Operand = isPowerOf2_32(Varying) ? &I.getOperandUse(Log2_32(Varying)) : nullptr;
    // Another lane's divisor could be 0, and what leaves a loop differs from turn to turn.
    if (!Operand || !Bits.find(*Operand) || (I.isIntDivRem() && Operand->getOperandNo() == 1) ||
        leavesLoop(*Operand, I, Context.analysis<CycleAnalysis>()))
      return nullptr;
    return Operand;
  }

  Value *firstLaneOf(Instruction &I) {
    Value *&Read = Reads[&I];
    if (Read)
      return Read;
    WaveBuilder Builder(Context, &**I.getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(I.getDebugLoc());
    const KnownBits &Known = Bits.find(&I)->Known;
    unsigned Width = Known.countMaxActiveBits() <= 32 ? 32 : 64;
    CallInst *Call = Builder.readFirstLane(Builder.CreateZExtOrTrunc(&I, Builder.getIntNTy(Width)));
    if (auto Range = ConstantRange::fromKnownBits(Known.zextOrTrunc(Width), false);
        !Range.isFullSet())
      Call->addRangeRetAttr(Range);
    Read = Builder.CreateZExtOrTrunc(Call, I.getType());
    Context.eraseIfUnused(Read);
    return Read;
  }

  RuleContext &Context;
  const VaryingBits &Bits;
  DenseMap<Instruction *, Value *> Reads;
};

using InstructionSet = DenseSet<Instruction *>;

InstructionSet divergentInstructions(Function &F, UniformityInfo &Uniformity) {
  InstructionSet Divergent;
  for (Instruction &I : instructions(F))
    if (I.isTerminator() ? Uniformity.hasDivergentTerminator(*I.getParent())
                         : compat::isDivergent(Uniformity, &I))
      Divergent.insert(&I);
  return Divergent;
}

/// Moves what \p Start reaches through operands and users from \p Pending to the result.
SmallVector<Instruction *> takeGroup(Instruction *Start, InstructionSet &Pending) {
  SmallVector<Instruction *> Group;
  auto Take = [&](Value *V) {
    if (auto *I = dyn_cast<Instruction>(V); I && Pending.erase(I))
      Group.push_back(I);
  };
  Take(Start);
  for (size_t Next = 0; Next < Group.size(); ++Next) {
    for_each(Group[Next]->operand_values(), Take);
    for_each(Group[Next]->users(), Take);
  }
  return Group;
}

} // namespace

void scalarizeUniformValues(RuleContext &Context) {
  if (!Context.Shape.saysAnything() || Context.callsOf(WorkItemIds).empty())
    return;
  InstructionSet WereDivergent =
      divergentInstructions(Context.F, Context.analysis<UniformityInfoAnalysis>());
  VaryingBits Bits(
      Context.F, Context.Shape, Context.GPU.waveSize(), Context.analysis<CycleAnalysis>(),
      [Uniformity = SureUniformity(Context)](const Value *V) { return Uniformity.holdsFor(V); });

  for (const auto &[I, Fact] : Bits.facts())
    if (Fact.UniformIfUnsigned)
      Context.missed(*I, "this quotient would be equal in all lanes of a wave if it were unsigned");

  // The twins are built first, as a twin's operand may itself be a root.
  Scalarizer Builder(Context, Bits);
  MapVector<Instruction *, Instruction *> RootOf;
  for (Instruction *I : make_first_range(Bits.facts()))
    if (WereDivergent.contains(I) && Builder.isRoot(*I))
      RootOf[cast<Instruction>(Builder.scalarTwin(*I))] = I;
  if (RootOf.empty())
    return;
  for (auto [Twin, Root] : RootOf)
    Root->replaceUsesWithIf(Twin, [](Use &U) { return !isReadFirstLane(U.getUser()); });

  Context.forgetAnalyses();
  UniformityInfo &After = Context.analysis<UniformityInfoAnalysis>();
  InstructionSet Gained = WereDivergent;
  set_subtract(Gained, divergentInstructions(Context.F, After));
  for (auto [Twin, Root] : RootOf)
    Gained.insert(Twin);

  const StaleLoads Stale(Context);
  SmallVector<Instruction *> Unprofitable;
  for (auto [First, FirstRoot] : RootOf) {
    SmallVector<Instruction *> Group = takeGroup(First, Gained);
    ScalarGain Gain;
    for (Instruction *I : Group)
      if (auto *Load = dyn_cast<LoadInst>(I); !Load || !Stale.contains(*Load))
        Gain.add(*I, After);
    if (Group.empty())
      continue;
    if (!Gain.pays())
      Context.missed(*FirstRoot, "this is equal in all lanes of a wave, but no load, branch or "
                                 "longer computation would become scalar");
    else if (Context.mayRewrite(*FirstRoot,
                                "this is equal in all lanes of a wave; now scalar are " +
                                    Gain.describe()))
      continue;
    copy_if(Group, std::back_inserter(Unprofitable), [&](auto *I) { return RootOf.contains(I); });
  }
  for (Instruction *Twin : Unprofitable)
    Twin->replaceAllUsesWith(RootOf[Twin]);
  for (Instruction *Root : make_second_range(RootOf))
    Context.eraseIfUnused(Root);
  Context.forgetAnalyses();
}

} // namespace wavefold
