// reduce: the steps of a reduction or a scan --> the cheapest program that leaves the same lane terms.
// That holds in a full wave. Unless the wave is certainly full, a test follows, and behind it the steps
// as they were.
#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/reduce/Groups.h"
#include "backend-passes/lanes/reduce/WideSums.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {
namespace {

class ReductionRewriter {
public:
  ReductionRewriter(RuleContext &Context, unsigned EarlierTests)
      : Context(Context), EarlierTests(EarlierTests) {}

  /// \p Heir, if there is one, is the next group, and falls back in just the same waves and lanes.
  void rewrite(const ReductionGroup &Group, const ReductionGroup *Heir) {
    WaveBuilder Builder(Context, Group.Place);
    FullWaveTest Test(Context, *Group.Place, EarlierTests + Finished.size());
    FullWaveTest::Words Words;
    size_t First = Finished.size();
    SmallVector<ProgramRun> Runs;
    for (const Reduction *Each : Group.Members) {
      Value *Input = Each->Steps.front()->Input;
      // A swap that two tests shared could stay behind neither, and only instruction selection may find
      // that two inputs have a word in common.
      bool IsGuarded = Each->Program.swaps() && !Each->IsCertainlyFull;
      if (IsGuarded && !FirstToSwap)
        FirstToSwap = First;
      bool MayShare = IsGuarded && (FirstToSwap != First || EarlierTests);
      Value *Own = !MayShare ? Input : moveWords(Builder, Input, [&](Value *Word, unsigned) {
        return Test.pinned(Word, Group.Place, /*InSGPR=*/false);
      });
      Runs.push_back(
          {Each->Program, Each->Operation, Each->Steps.back()->Result->getDebugLoc(), Own});
    }
    emitSideBySide(Builder, Context.GPU, Runs);
    for (auto [Each, Run] : zip_equal(Group.Members, Runs)) {
      Value *Input = Each->Steps.front()->Input;
      Finished.emplace_back(Each, Run.X);
      if (Each->IsCertainlyFull)
        continue;
      Value *Slow =
          Each->StandsFor ? Each->StandsFor->Result : repeatOriginal(*Each, Input, Builder, Test);
      for (unsigned Index = 0; Index < Each->Operation.words(); ++Index) {
        Words.Fast.push_back(wordOf(Builder, Finished.back().second, Index));
        Words.Slow.push_back(wordOf(Builder, Slow, Index));
      }
    }
    if (Words.Fast.empty())
      return;
    // Stock computes an address once for all its shuffles, so one fallback hands it to the next.
    NewAddresses.remove_if([&](auto &Each) { return !Heir || !Heir->uses(Each.first); });
    for (Value *Address : make_second_range(NewAddresses)) {
      Words.Fast.push_back(UndefValue::get(Address->getType()));
      Words.Slow.push_back(Address);
    }
    Value *Expected = Group.RowMultiple ? allOnesIfRowsAreMultiplesOf(Group.RowMultiple) : nullptr;
    if (const ChoiceChain *Chain = Group.Members.front()->StandsFor) {
      Value *IsPlain = Chain->allOnesIfPlain(Builder);
      Expected = Expected ? Builder.CreateAnd(Expected, IsPlain) : IsPlain;
    }
    SmallVector<Value *, 4> Chosen = Test.choose(Words, Group.GroupLanes, Expected);
    auto *Next = Chosen.begin();
    for (auto &[Each, Total] : drop_begin(Finished, First))
      if (!Each->IsCertainlyFull)
        Total = moveWords(Builder, Total, [&](Value *, unsigned) { return *Next++; });
    for (const auto &Each : NewAddresses.takeVector())
      HandedDown[Each.first] = *Next++;
    if (!Heir)
      HandedDown.clear();
  }

  /// Last of all, as one reduction's result may be another's input.
  void replaceResults() {
    SmallVector<Value *> Totals;
    for (auto [Each, Total] : Finished) {
      const Step &Last = *Each->Steps.back();
      WaveBuilder Builder(Context, Last.Rest.empty()
                                       ? &**cast<Instruction>(Total)->getInsertionPointAfterDef()
                                       : Last.Result);
      for (auto [Operand, Subtracted] : Last.Rest)
        Total = Subtracted ? Builder.CreateSub(Total, Operand)
                           : Last.Operation.apply(Builder, Total, Operand);
      Totals.push_back(Builder.CreateBitCast(Total, Last.Result->getType()));
    }
    for (auto [Each, Total] : zip(make_first_range(Finished), Totals)) {
      for (Instruction *Part : Each->LowParts)
        Context.replace(*Part, IRBuilder<>(Part).CreateTrunc(Total, Part->getType()));
      Context.replace(*Each->Steps.back()->Result, Total);
    }
  }

private:
  /// What stock computes once before a loop, a fallback must not compute in each turn.
  bool standsBeforeLoop(const Value *V, const BasicBlock &Home) const {
    const Loop *Around = Context.analysis<LoopAnalysis>().getLoopFor(&Home);
    return Around && Around->isLoopInvariant(V) &&
           Context.analysis<DominatorTreeAnalysis>().dominates(V, Home.getTerminator());
  }

  Value *addressFor(Value *Original, const BasicBlock &Home, FullWaveTest &Test) {
    if (Value *Known = HandedDown.lookup(Original))
      return Known;
    Value *Again = standsBeforeLoop(Original, Home) ? Original : Test.recompute(Original);
    if (Again != Original)
      NewAddresses[Original] = Again;
    return Again;
  }

  Value *repeatOriginal(const Reduction &Planned, Value *X, WaveBuilder &Builder,
                        FullWaveTest &Test) {
    const BasicBlock &Home = *Builder.GetInsertBlock();
    auto Again = [&](Value *V) { return standsBeforeLoop(V, Home) ? V : Test.recompute(V); };
    Value *Lane = nullptr;
    for (auto [Each, Flip] : zip(Planned.Steps, Planned.Flips)) {
      ShuffleCall &Model = *Each->Shuffles.front();
      Builder.SetCurrentDebugLocation(Model.getDebugLoc());
      unsigned Scale = Model.isBpermute() ? 2 : 0;
      // In this form, `shuffle` finds a move that needs no address.
      Value *Address;
      if (Flip && !standsBeforeLoop(Model.address(), Home)) {
        if (!Lane)
          Lane = Builder.countBelow(Builder.laneMask(~0ull), Builder.getInt32(0));
        Value *Kept = Flip->Cleared ? Builder.CreateAnd(Lane, ~Flip->Cleared) : Lane;
        Address = Builder.CreateXor(Builder.CreateShl(Kept, Scale), Flip->Flipped << Scale);
      } else {
        Address = addressFor(Model.address(), Home, Test);
      }
      Value *Next = moveWords(Builder, X, [&](Value *Word, unsigned) {
        Word = Builder.CreateBitCast(Word, Model.getType());
        auto *Shuffle = cast<ShuffleCall>(Builder.Insert(Model.clone()));
        Shuffle->replaceUsesOfWith(Model.address(), Address);
        Shuffle->setWord(Word);
        Shuffle->dropUBImplyingAttrsAndMetadata();
        Shuffle->dropPoisonGeneratingAnnotations();
        Shuffle->setMetadata(FallbackMetadata, MDNode::get(Builder.getContext(), {}));
        return Builder.CreateBitCast(Shuffle, Builder.getInt32Ty());
      });
      if (Each->Input)
        Next = Each->Operation.apply(Builder, X, Next);
      X = !Each->Guard ? Next
                       : Builder.CreateSelect(Again(Each->Guard), Each->GuardHolds ? Next : X,
                                              Each->GuardHolds ? X : Next);
    }
    return X;
  }

  /// Otherwise 0, which exec never equals.
  Value *allOnesIfRowsAreMultiplesOf(unsigned Width) {
    Value *&Expected = ExpectedExec[Width];
    if (!Expected) {
      WaveBuilder Builder(Context, WaveBuilder::startOf(Context.F));
      Expected = Builder.allOnesIfZero(
          Builder.CreateAnd(Builder.loadLaunchSize(Builder.getInt32Ty(), 0), Width - 1));
    }
    return Expected;
  }

  RuleContext &Context;
  const unsigned EarlierTests;
  DenseMap<unsigned, Value *> ExpectedExec;
  /// By stock's address: what this group's fallback computes, and what earlier ones did.
  MapVector<const Value *, Value *> NewAddresses;
  DenseMap<const Value *, Value *> HandedDown;
  /// Where the first test that guards a swap starts in Finished.
  std::optional<size_t> FirstToSwap;
  SmallVector<std::pair<const Reduction *, Value *>> Finished;
};

void announce(std::vector<Reduction> &Planned, RuleContext &Context) {
  erase_if(Planned, [&](const Reduction &Each) {
    return !Context.mayRewrite(
        *Each.Steps.back()->Result,
        Twine(Each.Program.IsScan ? "scanning " : "reducing ") + Twine(Each.Program.GroupLanes) +
            " lanes as a whole" +
            (Each.IsCertainlyFull ? "" : ", with a fallback for a partial wave") +
            (Each.StandsFor ? ", a NaN or -0" : ""));
  });
}

void rewriteAll(ArrayRef<Reduction> Planned, RuleContext &Context, unsigned EarlierTests) {
  ReductionRewriter Writer(Context, EarlierTests);
  const std::vector<ReductionGroup> Groups =
      groupNeighbours(Planned, Context.analysis<DominatorTreeAnalysis>());
  for (const ReductionGroup &Group : Groups) {
    const ReductionGroup *Next = &Group + 1;
    bool HasHeir = &Group != &Groups.back() && fallBackTogether(Group, *Next, Context);
    Writer.rewrite(Group, HasHeir ? Next : nullptr);
  }
  Writer.replaceResults();
}

bool mayReduce(const RuleContext &Context) {
  return !shufflesOf(Context.F).empty() && !Context.usesWholeWaveMode() && !Context.mayWriteExec();
}

} // namespace

// A step of its own, so that no other reduction sees plain steps that are taken back.
void rewriteChoiceChains(RuleContext &Context) {
  if (!mayReduce(Context))
    return;
  std::vector<ChoiceChain> Chains = ChoiceChain::findAll(Context.F);
  if (Chains.empty())
    return;
  for (ChoiceChain &Chain : Chains)
    Chain.insertPlainSteps();
  Context.forgetAnalyses();
  StepFinder Finder(Context.F);
  std::vector<Reduction> Planned = planReductions(Context, Finder, Chains);
  announce(Planned, Context);
  const Reduction *Next = Planned.data();
  for (ChoiceChain &Chain : Chains)
    if (Next != Planned.data() + Planned.size() && Next->StandsFor == &Chain)
      ++Next;
    else
      Chain.restore(Context);
  rewriteAll(Planned, Context, /*EarlierTests=*/0);
}

void rewriteReductions(RuleContext &Context) {
  if (!mayReduce(Context))
    return;
  rejoinWideSums(Context);
  if (Context.hasChanged())
    Context.forgetAnalyses();
  StepFinder Finder(Context.F);
  if (Finder.steps().empty())
    return;
  std::vector<Reduction> Planned = planReductions(Context, Finder);
  announce(Planned, Context);
  rewriteAll(Planned, Context, count_if(instructions(Context.F), isFullWaveTest));
}

} // namespace wavefold
