#include "backend-passes/lanes/reduce/Planner.h"

#include "backend-passes/common/Fusion.h"
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/ShuffleChoices.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr unsigned MaxSteps = 8, MaxInterior = 256, MaxHoisted = 24;
/// Fewer vector instructions than this are not worth a test and a fallback.
constexpr float WorthATest = 2;

/// What is known of the lanes, under the function's shape or a guess at it.
struct LaneFacts {
  LaneFacts(const RuleContext &Context, const BlockShape &Shape)
      : Tables(Context, Shape), Demands(Context, Tables) {}
  const LaneTables Tables;
  const LaneDemand Demands;
};

class Planner {
public:
  Planner(RuleContext &Context, StepFinder &Finder)
      : Context(Context), Finder(Finder), Dominators(Context.analysis<DominatorTreeAnalysis>()),
        Sure(Context, Context.Shape), Full(Context),
        Choices(Context, shufflesOf(Context.F), Sure.Tables, Sure.Demands, Full),
        ReordersFloats(Context.F.hasFnAttribute(ReorderFloatsAttribute)) {}

  std::vector<Reduction> run() {
    std::vector<Reduction> Found;
    SmallPtrSet<const ShuffleCall *, 32> Taken;
    for (const Step &Last : reverse(Finder.steps())) {
      SmallVector<const Step *, MaxSteps> Chain;
      for (const Step *Next = &Last;
           Next && Chain.size() < MaxSteps && !Taken.contains(Next->Shuffles.front()) &&
           runsInSameLanes(*Next, Last);
           Next = Finder.before(*Next))
        Chain.insert(Chain.begin(), Next);
      // The longest chain first.
      for (ArrayRef<const Step *> Steps = Chain; !Steps.empty() && Steps.front()->Input;
           Steps = Steps.drop_front())
        if (std::optional<Reduction> Planned = plan(Steps)) {
          for (const Step *Each : Steps)
            Taken.insert(Each->Shuffles.begin(), Each->Shuffles.end());
          Found.push_back(std::move(*Planned));
          break;
        }
    }
    std::reverse(Found.begin(), Found.end());
    return Found;
  }

  std::vector<Reduction> run(ArrayRef<ChoiceChain> Chains) {
    DenseMap<const Instruction *, const Step *> ByResult;
    for (const Step &Each : Finder.steps())
      ByResult[Each.Result] = &Each;
    std::vector<Reduction> Found;
    for (const ChoiceChain &Chain : Chains) {
      auto Steps =
          map_to_vector(Chain.PlainSteps, [&](auto *Result) { return ByResult.lookup(Result); });
      if (std::optional<Reduction> Planned =
              is_contained(Steps, nullptr) ? std::nullopt : plan(Steps, &Chain))
        Found.push_back(std::move(*Planned));
    }
    return Found;
  }

private:
  /// A check of the _sync functions' mask may stand between two steps.
  bool runsInSameLanes(const Step &Earlier, const Step &Later) {
    const BasicBlock *From = Earlier.Shuffles.front()->getParent(),
                     *To = Later.Shuffles.front()->getParent();
    if (From == To)
      return true;
    const CycleInfo &Cycles = Context.analysis<CycleAnalysis>();
    if (Cycles.getCycle(From) != Cycles.getCycle(To))
      return false;
    if (!Uniformity)
      Uniformity.emplace(Context);
    // Lanes stay together up to there if no branch on the way parts them.
    SmallSetVector<const BasicBlock *, 8> Between;
    Between.insert(pred_begin(To), pred_end(To));
    for (unsigned Next = 0; Next < Between.size(); ++Next) {
      if (Next == MaxInterior || Between[Next] == To || Uniformity->mayDivergeAt(*Between[Next]))
        return false;
      if (Between[Next] != From)
        Between.insert(pred_begin(Between[Next]), pred_end(Between[Next]));
    }
    return true;
  }

  /// Whether the chain's code dies once its result is replaced.
  bool findInterior(Reduction &Planned) {
    const Step &Last = *Planned.Steps.back();
    SmallSetVector<Instruction *, 32> Interior;
    for (const Step *Each : Planned.Steps)
      Interior.insert(Each->Shuffles.begin(), Each->Shuffles.end());
    unsigned Shuffles = Interior.size();
    for (unsigned Next = 0; Next < Interior.size(); ++Next) {
      Instruction *I = Interior[Next];
      if (I == Last.Result)
        continue;
      if (isa<TruncInst>(I) && Last.Rest.empty() && Last.Input &&
          Finder.isLowPartOf(I, Last.Result) && Dominators.dominates(Last.Result, I)) {
        Planned.LowParts.push_back(I);
        continue;
      }
      if (Next == MaxInterior || (Next >= Shuffles && !isSafeToSpeculativelyExecute(I)))
        return false;
      for (User *U : I->users())
        Interior.insert(cast<Instruction>(U));
    }
    return none_of(Last.Rest, [&](const Step::Extra &Extra) {
      return Interior.contains(dyn_cast<Instruction>(Extra.Operand));
    });
  }

  static Instruction *deadlineOf(const Reduction &Planned) {
    const Step &Last = *Planned.Steps.back();
    Instruction *Deadline = Last.Shuffles.front()->getParent()->getTerminator();
    auto NeededAt = [&](User *U) {
      auto *I = cast<Instruction>(U);
      if (I->getParent() == Deadline->getParent() && !isa<PHINode>(I) && I->comesBefore(Deadline))
        Deadline = I;
    };
    for_each(Last.Result->users(), NeededAt);
    for_each(Planned.LowParts, NeededAt);
    if (!Last.Rest.empty())
      NeededAt(Last.Result);
    return Deadline;
  }

  const WaveProgram *programFor(const Reduction &Planned, const LaneFacts &Facts) {
    std::vector<LaneStep> Original;
    for (const Step *Each : Planned.Steps) {
      std::optional<Permutation> Sources =
          permutationOf(*Each->Shuffles.front(), Context.GPU.allLanes(), Facts.Tables, Context.GPU);
      if (!Sources || (Each->Guard && !Facts.Tables.values(Each->Guard)))
        return nullptr;
      LaneMask Kept = Each->Guard ? Facts.Tables.mayBe(!Each->GuardHolds, Each->Guard) : 0;
      Original.push_back({*Sources, Kept, Each->Input != nullptr});
    }
    LaneMask Read = Facts.Demands.of(*Planned.Steps.back()->Result).Read;
    for (const Instruction *Part : Planned.LowParts)
      Read |= Facts.Demands.of(*Part).Read;
    const Combiner &Operation = Planned.Operation;
    Algebra Laws = Operation.algebra(ReordersFloats);
    auto [Entry, IsNew] = Programs.try_emplace({Original, Read, Laws, Operation.Operands});
    if (IsNew)
      Entry->second = WaveProgram::find(Original, Read, Operation, Laws, Context.GPU,
                                        /*MaySwap=*/Context.maxThreads() >= Context.GPU.waveSize());
    return Entry->second ? &*Entry->second : nullptr;
  }

  std::optional<Permutation> sureSourcesOf(const Step &Each) const {
    return permutationOf(*Each.Shuffles.front(), Context.GPU.allLanes(), Sure.Tables, Context.GPU);
  }

  /// Most blocks have rows of whole groups, so that threadIdx.x % width is a lane's place in its own.
  /// Gives the width of the chain's groups, or 0 if there is nothing to guess.
  unsigned guessableRowMultiple(const Reduction &Planned) const {
    unsigned Farthest = 0, WaveSize = Context.GPU.waveSize();
    for (const Step *Each : Planned.Steps)
      if (auto Sources = sureSourcesOf(*Each))
        Farthest |= (*Sources)[0] | ((*Sources)[WaveSize - 1] ^ (WaveSize - 1));
    unsigned Width = Farthest ? NextPowerOf2(Farthest) : WaveSize;
    const BlockShape &Shape = Context.Shape;
    return isKernel(Context.F) && !Shape.MayBePartial && !Shape.Size[0] &&
                   !Shape.isOneDimensional() && Shape.XMultiple < Width &&
                   Context.maxThreads() >= Width
               ? Width
               : 0;
  }

  std::optional<LaneFlip> flipOf(const Step &Each) const {
    std::optional<Permutation> Sources = sureSourcesOf(Each);
    if (!Sources)
      return std::nullopt;
    auto Flip = LaneFlip::of([&](int Lane) { return (*Sources)[Lane]; }, Context.GPU.waveSize());
    if (!Flip || !Flip->Flipped)
      return std::nullopt;
    // Where stock code has a ds_swizzle, which needs no address, the fallback must have one too.
    bool IsSwizzle = compat::TurnsShufflesIntoMoves && (Flip->Cleared | Flip->Flipped) < 32;
    return !Flip->Cleared || IsSwizzle ? Flip : std::nullopt;
  }

  const LaneFacts &factsIfRowsAreMultiplesOf(unsigned Width) {
    BlockShape Guess = Context.Shape;
    Guess.XMultiple = Width;
    return Guessed.try_emplace(Width, Context, Guess).first->second;
  }

  std::optional<Reduction> plan(ArrayRef<const Step *> Steps,
                                const ChoiceChain *StandsFor = nullptr) {
    Reduction Planned;
    Planned.StandsFor = StandsFor;
    Planned.Steps.assign(Steps.begin(), Steps.end());
    Planned.Operation = Steps.front()->Operation;
    Price Stock, Singly;
    for (const Step *Each : Steps) {
      if (Each->Input)
        Planned.Operation.Flags &= Each->Operation.Flags;
      for (const ShuffleCall *Shuffle : Each->Shuffles) {
        Price Select = OneVector * (Each->Guard || StandsFor);
        Stock += Choices.of(*Shuffle).Stock + Select;
        Singly += Choices.of(*Shuffle).Chosen + Select;
      }
    }
    if (Singly.cost() < 1 || !findInterior(Planned))
      return std::nullopt;

    const WaveProgram *Program = programFor(Planned, Sure);
    if (unsigned Width = Program ? 0 : guessableRowMultiple(Planned)) {
      Planned.RowMultiple = Width;
      Program = programFor(Planned, factsIfRowsAreMultiplesOf(Width));
    }
    if (!Program || Program->GroupLanes > Context.maxThreads())
      return std::nullopt;
    Planned.Program = *Program;
    for (const Step *Each : Steps)
      Planned.Flips.push_back(flipOf(*Each));
    Planned.Deadline = deadlineOf(Planned);
    Planned.IsCertainlyFull =
        !Planned.RowMultiple && !StandsFor && Full.areCertainIn(*Planned.Deadline->getParent());
    // A test takes as many instructions as one step can save. A trip to LDS pays for that of exec alone.
    if (Steps.size() == 1 && !Planned.IsCertainlyFull &&
        (Planned.RowMultiple || Program->price().Lds >= Singly.Lds))
      return std::nullopt;
    Price Margin = OneVector * ((Planned.IsCertainlyFull ? 1 : WorthATest) - 0.01f);
    if (Program->price().cost() > Stock.cost() || !(Program->price() + Margin < Singly) ||
        !Planned.isReadyAt(*Planned.Deadline, {}, SmallPtrSet<const ShuffleCall *, 1>(),
                           Dominators))
      return std::nullopt;
    return Planned;
  }

  RuleContext &Context;
  StepFinder &Finder;
  const DominatorTree &Dominators;
  const LaneFacts Sure;
  const FullWaves Full;
  const ShuffleChoices Choices;
  const bool ReordersFloats;
  std::optional<SureUniformity> Uniformity;
  std::map<unsigned, LaneFacts> Guessed;
  std::map<std::tuple<std::vector<LaneStep>, LaneMask, Algebra, Type *>, std::optional<WaveProgram>>
      Programs;
};

} // namespace

bool Reduction::isReadyAt(const Instruction &Place, ArrayRef<const Reduction *> Others,
                          const SmallPtrSetImpl<const ShuffleCall *> &Planned,
                          const DominatorTree &Dominators) const {
  auto IsAwaited = [&](const Value *V) {
    return any_of(Others, [&](const Reduction *Other) {
      return V == Other->Steps.back()->Result || is_contained(Other->LowParts, V);
    });
  };
  auto IsThere = [&](Value *V) { return !IsAwaited(V) && Dominators.dominates(V, &Place); };
  // A little arithmetic may be moved up, and the steps that stay as they are.
  auto MayMove = [&](Instruction *I) {
    if (auto *Shuffle = dyn_cast<ShuffleCall>(I))
      return !Planned.contains(Shuffle);
    return (isa<BinaryOperator, CastInst, FreezeInst, MinMaxIntrinsic>(I) || Combiner::of(*I) ||
            FusionGuard::behindFence(I)) &&
           isSafeToSpeculativelyExecute(I);
  };
  SmallSetVector<Value *, 8> Needed;
  Needed.insert(Steps.front()->Input);
  for (unsigned Next = 0, Moved = 0; Next < Needed.size(); ++Next) {
    if (IsThere(Needed[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Needed[Next]);
    if (++Moved > MaxHoisted || IsAwaited(I) || I == &Place ||
        I->getParent() != Place.getParent() || !MayMove(I))
      return false;
    Needed.insert(I->value_op_begin(), I->value_op_end());
  }
  return all_of(Steps, [&](const Step *Each) {
    return FullWaveTest::canRecompute(Each->Shuffles.front()->address(), IsThere) &&
           (!Each->Guard || FullWaveTest::canRecompute(Each->Guard, IsThere));
  });
}

std::vector<Reduction> planReductions(RuleContext &Context, StepFinder &Finder) {
  return Planner(Context, Finder).run();
}

std::vector<Reduction> planReductions(RuleContext &Context, StepFinder &Finder,
                                      ArrayRef<ChoiceChain> Chains) {
  return Planner(Context, Finder).run(Chains);
}

} // namespace wavefold
