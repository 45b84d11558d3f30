// shuffle: shuffle(address, word) --> DPP, permlane or readlane moves, where the address is known in
// each lane whose result is read, and the moves cost no more.
#include "backend-passes/common/Toolchain.h"
#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/ShuffleChoices.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

class ShuffleRewriter {
public:
  ShuffleRewriter(RuleContext &Context, ArrayRef<ShuffleCall *> Shuffles)
      : Context(Context), Tables(Context), Demands(Context, Tables), Full(Context),
        Choices(Context, Shuffles, Tables, Demands, Full) {}

  void rewrite(ShuffleCall &Shuffle) {
    const ShuffleChoice &Choice = Choices.of(Shuffle);
    if (Choice.Outcome == ShuffleChoice::UnknownSource) {
      trimAddress(Shuffle);
      return leaveInLds(Shuffle, "the source lane is not known at compile time");
    }
    if (Choice.Outcome == ShuffleChoice::NoSequence)
      return leaveInLds(Shuffle, "this GPU has no exact sequence of up to " +
                                     Twine(MaxVectorInstructions) + " vector instructions");
    const MovePlan *Plan = Choice.Plan;
    if (!Plan)
      return leaveInLds(Shuffle, "moves would cost more, as its address is "
                                 "shared or is computed before a loop");

    bool IsFull = Full.areCertainIn(*Shuffle.getParent());
    if (!IsFull && Plan->has(MoveKind::ReadLane) && ++LaneReads[Shuffle.getParent()] > MaxLaneReads)
      return leaveInLds(Shuffle, "over " + Twine(MaxLaneReads) +
                                     " broadcasts in a row would take too long to compile");

    WaveBuilder Builder(Context, &Shuffle);
    Value *Word = Builder.CreateBitCast(Shuffle.word(), Builder.getInt32Ty());
    Value *Moved = Plan->emit(Builder, Word, IsFull);
    if (Moved != Word && isa<Instruction>(Moved))
      for (auto [Lane, Source] : enumerate(Plan->performs()))
        ZeroLanes[Moved] |= Source == ReadsZero ? laneBit(Lane) : 0;
    if (!IsFull && Plan->isOnly(MoveKind::ReadLane))
      Broadcasts[Shuffle.getParent()].push_back(cast<SelectInst>(Moved));
    // The remark of reduce covers its fallback.
    if (Shuffle.hasMetadata(FallbackMetadata) ||
        Context.mayRewrite(Shuffle, "using " + Plan->describe() + " in place of ds_bpermute" +
                                        (Plan->isOnly(MoveKind::Swizzle)
                                             ? "; it stays in the LDS pipe, but needs no address"
                                             : "")))
      Context.replace(Shuffle, Builder.CreateBitCast(Moved, Shuffle.getType()));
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

  /// Each v_readlane takes two scalar instructions to give 0 for an inactive lane. One test for a
  /// full wave serves a block's broadcasts instead, unless its branch would hold a load back.
  void testOnceForBroadcasts() {
    if (!Toolchain::get().lacksNothingFor(Rule::Reduce))
      return;
    for (auto &[Block, Selects] : Broadcasts) {
      Instruction *After = Selects.back()->getNextNode();
      auto IsUsedAfter = [&](SelectInst *Select) {
        return all_of(Select->users(), [&](User *U) {
          auto *I = cast<Instruction>(U);
          return I->getParent() != After->getParent() || isa<PHINode>(I) || !I->comesBefore(After);
        });
      };
      if (!all_of(Selects, IsUsedAfter) ||
          any_of(make_range(After->getIterator(), Block->end()), IsaPred<LoadInst>))
        continue;
      WaveBuilder Builder(Context, After);
      FullWaveTest::Words Words;
      Words.InSGPRs = true;
      for (SelectInst *Select : Selects) {
        auto *Read = cast<CallInst>(Select->getTrueValue());
        unsigned Lane = cast<ConstantInt>(Read->getArgOperand(1))->getZExtValue();
        // Without a condition code, which could not move to the fallback's block.
        Value *Half = Builder.CreateTrunc(
            Builder.CreateLShr(Builder.ballot(Builder.getTrue()), Lane & 32), Builder.getInt32Ty());
        Words.Fast.push_back(Read);
        Words.Slow.push_back(Builder.CreateAnd(
            Read, Builder.CreateAShr(Builder.CreateShl(Half, 31 - Lane % 32), 31)));
      }
      for (auto [Select, Chosen] :
           zip(Selects, FullWaveTest(Context, *After).choose(Words, Context.GPU.waveSize())))
        Context.replace(*Select, Chosen);
    }
  }

private:
  static constexpr unsigned MaxJoinDepth = 4;
  /// In one block. The time of LLVM's schedulers grows with the square of the tests of exec.
  static constexpr unsigned MaxLaneReads = 256;

  void leaveInLds(const ShuffleCall &Shuffle, const Twine &Why) const {
    if (!Shuffle.hasMetadata(ReductionMetadata) && !Shuffle.hasMetadata(FallbackMetadata))
      Context.missed(Shuffle, "stays in LDS: " + Why);
  }

  LaneMask zeroLanesOf(Value *V, unsigned Depth = 0) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !keepsZero(*I) || Depth == MaxJoinDepth)
      return ZeroLanes.lookup(V);
    LaneMask Lanes = zeroLanesOf(I->getOperand(0), Depth + 1);
    if (I->getOpcode() == Instruction::Or)
      Lanes &= zeroLanesOf(I->getOperand(1), Depth + 1);
    return Lanes;
  }

  /// V without the steps that leave its lowest Bits as they are.
  static Value *sameInLowBits(Value *V, unsigned Bits) {
    auto *Step = dyn_cast<BinaryOperator>(V);
    if (!Step || !Step->hasOneUse() ||
        (!Step->isBitwiseLogicOp() && Step->getOpcode() != Instruction::Add))
      return V;
    for (unsigned Side : {1, 0}) {
      KnownBits Known = computeKnownBits(Step->getOperand(Side), Step->getDataLayout());
      if ((Step->getOpcode() == Instruction::And ? Known.One : Known.Zero).countr_one() >= Bits)
        return sameInLowBits(Step->getOperand(1 - Side), Bits);
    }
    return V;
  }

  /// ((lane & (W - 1)) + (self & -W)) << 2 --> lane << 2, as the hardware wraps the address itself.
  void trimAddress(ShuffleCall &Shuffle) {
    Value *Address = Shuffle.address(), *Shifted = Address, *Lane;
    const unsigned LaneBits = Log2_32(Context.GPU.waveSize());
    if (!Shuffle.isBpermute() || !Address->hasOneUse())
      return;
    // The mask stands after the shift, and from LLVM 23 before it.
    if (uint64_t Mask; match(Address, m_And(m_Value(), m_ConstantInt(Mask))) &&
                       unsigned(countr_one(Mask >> 2)) >= LaneBits)
      Shifted = cast<User>(Address)->getOperand(0);
    if (!match(Shifted, m_Shl(m_Value(Lane), m_SpecificInt(2))))
      return;
    if (Value *Trimmed = sameInLowBits(Lane, LaneBits); Trimmed != Lane && Shifted->hasOneUse())
      Shifted = IRBuilder<>(cast<Instruction>(Shifted)).CreateShl(Trimmed, 2);
    if (Shifted == Address)
      return;
    Shuffle.setArgOperand(0, Shifted);
    Context.markChanged();
    Context.eraseIfUnused(Address);
  }

  RuleContext &Context;
  const LaneTables Tables;
  const LaneDemand Demands;
  const FullWaves Full;
  const ShuffleChoices Choices;
  DenseMap<const Value *, LaneMask> ZeroLanes;
  DenseMap<const BasicBlock *, unsigned> LaneReads;
  MapVector<BasicBlock *, SmallVector<SelectInst *, 2>> Broadcasts;
};

} // namespace

void rewriteShuffles(RuleContext &Context) {
  SmallVector<ShuffleCall *> Shuffles = shufflesOf(Context.F, /*WithFallbacks=*/true);
  if (Shuffles.empty())
    return;
  if (Context.usesWholeWaveMode())
    return Context.missed(*Shuffles.front(), "stays in LDS: the function uses whole-wave mode");
  ShuffleRewriter Rewriter(Context, Shuffles);
  for (ShuffleCall *Shuffle : Shuffles)
    Rewriter.rewrite(*Shuffle);
  Rewriter.dropSelectsOfZero();
  Rewriter.testOnceForBroadcasts();
}

} // namespace wavefold
