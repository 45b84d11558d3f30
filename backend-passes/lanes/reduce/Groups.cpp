#include "backend-passes/lanes/reduce/Groups.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"

using namespace llvm;

namespace wavefold {

/// Each word under one test holds two registers until then: its input and its result.
constexpr unsigned MaxWordsUnderOneTest = 8;

/// Reduction::isReadyAt has made sure that this can be done.
static void hoist(Value *V, Instruction &Place) {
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
  SmallPtrSet<const ShuffleCall *, 32> Shuffles;
  for (const Reduction &Each : Planned) {
    ByBlock[Each.Deadline->getParent()].push_back(&Each);
    for (const Step *One : Each.Steps)
      Shuffles.insert(One->Shuffles.begin(), One->Shuffles.end());
  }
  std::vector<ReductionGroup> Groups;
  for (auto &InBlock : make_second_range(ByBlock)) {
    sort(InBlock, [](auto *A, auto *B) {
      return A->Deadline == B->Deadline ? A < B : A->Deadline->comesBefore(B->Deadline);
    });
    for (const Reduction *Next : InBlock) {
      if (Next == InBlock.front() || Next->StandsFor ||
          Groups.back().Words + Next->Operation.words() > MaxWordsUnderOneTest ||
          !Next->isReadyAt(*Groups.back().Place, Groups.back().Members, Shuffles, Dominators))
        Groups.push_back({Next->Deadline, {}});
      hoist(Next->Steps.front()->Input, *Groups.back().Place);
      Groups.back().Members.push_back(Next);
      Groups.back().Words += Next->Operation.words();
      if (!Next->IsCertainlyFull) {
        Groups.back().GroupLanes = std::max(Groups.back().GroupLanes, Next->Program.GroupLanes);
        Groups.back().RowMultiple = std::max(Groups.back().RowMultiple, Next->RowMultiple);
      }
    }
  }
  return Groups;
}

// Outside loops a wave runs each block once, with all the lanes that reach it.
bool fallBackTogether(const ReductionGroup &First, const ReductionGroup &Second,
                      RuleContext &Context) {
  const BasicBlock *From = First.Place->getParent(), *To = Second.Place->getParent();
  const CycleInfo &Cycles = Context.analysis<CycleAnalysis>();
  return First.GroupLanes && First.GroupLanes == Second.GroupLanes &&
         First.RowMultiple == Second.RowMultiple && !First.Members.front()->StandsFor &&
         !Second.Members.front()->StandsFor && !Cycles.getCycleDepth(From) &&
         !Cycles.getCycleDepth(To) &&
         Context.analysis<DominatorTreeAnalysis>().dominates(From, To) &&
         Context.analysis<PostDominatorTreeAnalysis>().dominates(To, From);
}

bool ReductionGroup::uses(const Value *Address) const {
  return any_of(Members, [&](const Reduction *Each) {
    return any_of(Each->Steps,
                  [&](const Step *One) { return One->Shuffles.front()->address() == Address; });
  });
}

} // namespace wavefold
