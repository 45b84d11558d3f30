// reduce: the steps of a reduction or a scan --> the cheapest program that leaves the same lane terms.
// That holds in a full wave. Unless the wave is certainly full, a test follows, and behind it the steps
// as they were.
#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/reduce/Planner.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Each word under one test holds two registers until then: its input and its result.
constexpr unsigned MaxWordsUnderOneTest = 4;

/// Reductions that are computed side by side, and share a test.
struct ReductionGroup {
  Instruction *Place;
  SmallVector<const Reduction *, 4> Members;
  unsigned Words = 0;
};

/// Reduction::isReadyAt has made sure that this can be done.
void hoist(Value *V, Instruction &Place) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Place.getParent() || I->comesBefore(&Place))
    return;
  for (Value *Operand : I->operand_values())
    hoist(Operand, Place);
  I->moveBefore(*Place.getParent(), Place.getIterator());
}

std::vector<ReductionGroup> groupNeighbours(ArrayRef<Reduction> Planned,
                                            const DominatorTree &Dominators) {
  MapVector<const BasicBlock *, SmallVector<const Reduction *>> ByBlock;
  for (const Reduction &Each : Planned)
    ByBlock[Each.Deadline->getParent()].push_back(&Each);
  std::vector<ReductionGroup> Groups;
  for (auto &InBlock : make_second_range(ByBlock)) {
    sort(InBlock, [](auto *A, auto *B) {
      return A->Deadline == B->Deadline ? A < B : A->Deadline->comesBefore(B->Deadline);
    });
    for (const Reduction *Next : InBlock) {
      if (Next == InBlock.front() ||
          Groups.back().Words + Next->Operation.words() > MaxWordsUnderOneTest ||
          !Next->isReadyAt(*Groups.back().Place, Groups.back().Members, Dominators))
        Groups.push_back({Next->Deadline, {}});
      hoist(Next->Steps.front()->Input, *Groups.back().Place);
      Groups.back().Members.push_back(Next);
      Groups.back().Words += Next->Operation.words();
    }
  }
  return Groups;
}

class ReductionRewriter {
public:
  explicit ReductionRewriter(RuleContext &Context) : Context(Context) {}

  void rewrite(const ReductionGroup &Group) {
    unsigned GroupLanes = 0, RowMultiple = 0;
    WaveBuilder Builder(Context, Group.Place);
    FullWaveTest Test(Context, *Group.Place, Finished.size());
    FullWaveTest::Words Words;
    size_t First = Finished.size();
    for (const Reduction *Each : Group.Members) {
      Builder.SetCurrentDebugLocation(Each->Steps.back()->Result->getDebugLoc());
      Value *Input = Each->Steps.front()->Input;
      // A swap that two tests shared could stay behind neither, and only instruction selection may find
      // that two inputs have a word in common.
      bool IsGuarded = Each->Program.swaps() && !Each->IsCertainlyFull;
      if (IsGuarded && !FirstToSwap)
        FirstToSwap = First;
      bool MayShare = IsGuarded && FirstToSwap != First;
      Value *Own = !MayShare ? Input : moveWords(Builder, Input, [&](Value *Word, unsigned) {
        return Test.pinned(Word, Group.Place, /*InSGPR=*/false);
      });
      Finished.emplace_back(Each, Each->Program.emit(Builder, Context.GPU, Each->Operation, Own));
      if (Each->IsCertainlyFull)
        continue;
      GroupLanes = std::max(GroupLanes, Each->Program.GroupLanes);
      RowMultiple = std::max(RowMultiple, Each->RowMultiple);
      Value *Slow = repeatOriginal(*Each, Input, Builder, Test);
      for (unsigned Index = 0; Index < Each->Operation.words(); ++Index) {
        Words.Fast.push_back(wordOf(Builder, Finished.back().second, Index));
        Words.Slow.push_back(wordOf(Builder, Slow, Index));
      }
    }
    if (Words.Fast.empty())
      return;
    SmallVector<Value *, 4> Chosen = Test.choose(
        Words, GroupLanes, RowMultiple ? allOnesIfRowsAreMultiplesOf(RowMultiple) : nullptr);
    auto *Next = Chosen.begin();
    for (auto &[Each, Total] : drop_begin(Finished, First))
      if (!Each->IsCertainlyFull)
        Total = moveWords(Builder, Total, [&](Value *, unsigned) { return *Next++; });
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
  static Value *repeatOriginal(const Reduction &Planned, Value *X, WaveBuilder &Builder,
                               FullWaveTest &Test) {
    for (auto [Each, Flip] : zip(Planned.Steps, Planned.Flips)) {
      ShuffleCall &Model = *Each->Shuffles.front();
      Builder.SetCurrentDebugLocation(Model.getDebugLoc());
      unsigned Scale = Model.isBpermute() ? 2 : 0;
      Value *Address =
          Flip ? Builder.CreateXor(Builder.CreateShl(Test.laneId(), Scale), Flip << Scale)
               : Test.recompute(Model.address());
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
      X = !Each->Guard
              ? Next
              : Builder.CreateSelect(Test.recompute(Each->Guard), Each->GuardHolds ? Next : X,
                                     Each->GuardHolds ? X : Next);
    }
    return X;
  }

  /// Otherwise 0, which exec never equals.
  Value *allOnesIfRowsAreMultiplesOf(unsigned Width) {
    Value *&Expected = ExpectedExec[Width];
    if (!Expected) {
      WaveBuilder Builder(Context, WaveBuilder::startOf(Context.F));
      Value *Odd = Builder.CreateAnd(Builder.loadLaunchSize(Builder.getInt32Ty(), 0), Width - 1);
      // A comparison would go through a lane mask and the vector unit.
      Expected =
          Builder.CreateSExt(Builder.CreateAShr(Builder.CreateSub(Odd, Builder.getInt32(1)), 31),
                             Builder.laneMaskType());
    }
    return Expected;
  }

  RuleContext &Context;
  DenseMap<unsigned, Value *> ExpectedExec;
  /// Where the first test that guards a swap starts in Finished.
  std::optional<size_t> FirstToSwap;
  SmallVector<std::pair<const Reduction *, Value *>> Finished;
};

} // namespace

void rewriteReductions(RuleContext &Context) {
  if (shufflesOf(Context.F).empty() || Context.usesWholeWaveMode() || Context.mayWriteExec())
    return;
  StepFinder Finder(Context.F);
  if (Finder.steps().empty())
    return;
  std::vector<Reduction> Planned = planReductions(Context, Finder);
  erase_if(Planned, [&](const Reduction &Each) {
    return !Context.mayRewrite(
        *Each.Steps.back()->Result,
        Twine(Each.Program.IsScan ? "scanning " : "reducing ") + Twine(Each.Program.GroupLanes) +
            " lanes as a whole" +
            (Each.IsCertainlyFull ? "" : ", with a fallback for a partial wave"));
  });
  ReductionRewriter Writer(Context);
  for (const ReductionGroup &Group :
       groupNeighbours(Planned, Context.analysis<DominatorTreeAnalysis>()))
    Writer.rewrite(Group);
  Writer.replaceResults();
}

} // namespace wavefold
