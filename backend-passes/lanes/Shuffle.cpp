// shuffle: ds_bpermute(address, word) --> DPP, permlane or readlane moves, where the address is
// known in each lane whose result is read.
#include "backend-passes/lanes/LaneDemand.h"
#include "backend-passes/lanes/LaneRules.h"
#include "backend-passes/lanes/MovePlan.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

class ShuffleRewriter {
public:
  explicit ShuffleRewriter(RuleContext &Context)
      : Context(Context), Tables(Context), Demands(Context, Tables) {}

  void rewrite(IntrinsicInst &Shuffle) {
    Demand Lanes = Demands.of(Shuffle);
    std::optional<Permutation> Wanted = permutationOf(Shuffle, Lanes.Read, Tables, Context.GPU);
    if (!Wanted) {
      trimAddress(Shuffle);
      return Context.missed(Shuffle, "stays in LDS: the source lane is not known at compile time");
    }
    const MovePlan *Plan = cheapestPlan(*Wanted, Lanes.Zeroed);
    if (!Plan)
      return Context.missed(Shuffle, "stays in LDS: this GPU has no exact sequence of up to " +
                                         Twine(MaxVectorInstructions) + " vector instructions");

    WaveBuilder Builder(Context, &Shuffle);
    Value *Word = Shuffle.getArgOperand(1), *Moved = Plan->emit(Builder, Word);
    if (Moved != Word && isa<Instruction>(Moved))
      for (auto [Lane, Source] : enumerate(Plan->performs()))
        ZeroLanes[Moved] |= Source == ReadsZero ? laneBit(Lane) : 0;
    Context.rewritten(Shuffle, "using " + Plan->describe() + " in place of ds_bpermute");
    if (Plan->Layers.front().Chosen.Kind->Emitted == MoveKind::Swizzle)
      Context.missed(Shuffle,
                     "stays in the LDS pipe: this GPU has no other move between these rows");
    Context.replace(Shuffle, Moved);
  }

  /// select(lanes, moved, 0) --> moved, where the moves give 0 in all other lanes.
  void dropSelectsOfZero() {
    if (ZeroLanes.empty())
      return;
    for (Instruction *Condition : Tables.instructions())
      for (User *U : Condition->users()) {
        auto *Select = dyn_cast<SelectInst>(U);
        const Use *Arm = Select ? armBesideZero(*Select) : nullptr;
        if (!Arm || Select->getCondition() != Condition || !Tables.values(Condition))
          continue;
        LaneMask Zeroed = Tables.mayBe(Arm->getOperandNo() == 2, Condition);
        if (LaneMask Zero = zeroLanesOf(*Arm); Zero && !(Zeroed & Demands.of(*Select).Read & ~Zero))
          Context.replace(*Select, *Arm);
      }
  }

private:
  static constexpr unsigned MaxJoinDepth = 4;

  LaneMask zeroLanesOf(Value *V, unsigned Depth = 0) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !keepsZero(*I) || Depth == MaxJoinDepth)
      return ZeroLanes.lookup(V);
    LaneMask Lanes = zeroLanesOf(I->getOperand(0), Depth + 1);
    if (I->getOpcode() == Instruction::Or)
      Lanes &= zeroLanesOf(I->getOperand(1), Depth + 1);
    return Lanes;
  }

  /// (lane & (W - 1)) << 2 --> lane << 2, as the hardware wraps the address itself.
  void trimAddress(IntrinsicInst &Shuffle) {
    Value *Address = Shuffle.getArgOperand(0), *Unmasked;
    uint64_t Mask, Needed = Context.GPU.waveSize() - 1;
    if (match(Address, m_OneUse(m_And(m_Value(Unmasked), m_ConstantInt(Mask)))) &&
        (Mask >> 2 & Needed) == Needed && match(Unmasked, m_Shl(m_Value(), m_SpecificInt(2)))) {
      Context.rewritten(Shuffle, "leaving it to ds_bpermute to wrap the source lane");
      Shuffle.setArgOperand(0, Unmasked);
      Context.eraseIfUnused(Address);
    }
  }

  const MovePlan *planFor(const Permutation &Wanted) {
    auto [Entry, IsNew] = Plans.try_emplace(Wanted);
    if (IsNew)
      Entry->second = MovePlan::find(Wanted, Context.GPU);
    return Entry->second ? &*Entry->second : nullptr;
  }

  /// Prefers a plan that gives 0 in \p Zeroed, if that costs less than the select that it saves.
  const MovePlan *cheapestPlan(Permutation Wanted, LaneMask Zeroed) {
    const MovePlan *Plain = planFor(Wanted);
    if (!Plain || !Zeroed)
      return Plain;
    for (auto [Lane, Source] : enumerate(Wanted))
      if (Zeroed & laneBit(Lane))
        Source = ReadsZero;
    const MovePlan *Zeroing = planFor(Wanted);
    return Zeroing && Zeroing->Cost < Plain->Cost + MovePlan::SelectCost ? Zeroing : Plain;
  }

  RuleContext &Context;
  LaneTables Tables;
  LaneDemand Demands;
  std::map<Permutation, std::optional<MovePlan>> Plans;
  DenseMap<const Value *, LaneMask> ZeroLanes;
};

} // namespace

void rewriteShuffles(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Shuffles = Context.callsOf(Intrinsic::amdgcn_ds_bpermute);
  if (Shuffles.empty())
    return;
  if (Context.usesWholeWaveMode())
    return Context.missed(*Shuffles.front(), "stays in LDS: the function uses whole-wave mode");
  ShuffleRewriter Rewriter(Context);
  for (IntrinsicInst *Shuffle : Shuffles)
    Rewriter.rewrite(*Shuffle);
  Rewriter.dropSelectsOfZero();
}

} // namespace wavefold
