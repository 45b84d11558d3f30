#include "backend-passes/formats/NaNTest.h"

#include "backend-passes/common/ColdSide.h"
#include "backend-passes/formats/ValueTable.h"
#include "lowering/Compat.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CycleAnalysis.h"

using namespace llvm;

namespace wavefold {

/// Each value under a test holds two registers.
constexpr unsigned MostUnderTest = 8, MaxWindow = 600, MaxPackingSteps = 12;

/// Moves what depends on \p Firsts, which lie in the block of \p Last and before it, to after Last.
/// Nothing changes if that cannot be done, or without \p Moves.
static bool sinkUsers(ArrayRef<Instruction *> Firsts, Instruction &Last, AAResults &Aliases,
                      bool Moves) {
  SmallSetVector<Instruction *, 32> Sunk(Firsts.begin(), Firsts.end());
  auto Depends = [&](Instruction &I) {
    return any_of(I.operand_values(),
                  [&](Value *V) { return Sunk.contains(dyn_cast<Instruction>(V)); });
  };
  SmallVector<StoreInst *, 8> Stores;
  auto MayStay = [&](Instruction &I) {
    auto *Load = dyn_cast<LoadInst>(&I);
    return all_of(Stores, [&](StoreInst *Store) {
      return Load && Load->isSimple() &&
             Aliases.isNoAlias(MemoryLocation::get(Load), MemoryLocation::get(Store));
    });
  };
  unsigned Window = 0;
  for (Instruction &I : make_range(Firsts.front()->getIterator(), Last.getIterator())) {
    if (compat::isDebugOrPseudo(I) || Sunk.contains(&I))
      continue;
    bool IsPure = !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects();
    bool IsStore = isa<StoreInst>(I) && cast<StoreInst>(I).isSimple();
    if (++Window > MaxWindow || (Depends(I) ? !IsPure && !IsStore : !IsPure && !MayStay(I)))
      return false;
    if (Depends(I)) {
      Sunk.insert(&I);
      if (IsStore)
        Stores.push_back(cast<StoreInst>(&I));
    }
  }
  if (Depends(Last))
    return false;
  if (Moves)
    for (Instruction *I : reverse(Sunk))
      I->moveAfter(&Last);
  return true;
}

static bool onlyPacks(const Instruction &I) {
  return isa<CastInst, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I) ||
         I.isShift() || I.isBitwiseLogicOp();
}

/// The block that all need of \p I lies in, if that is in the same loop. With \p Moves it goes there.
static BasicBlock *homeOf(Instruction &I, RuleContext &Context, bool Moves, unsigned &Budget) {
  BasicBlock *Own = I.getParent(), *Home = nullptr;
  for (User *U : to_vector(I.users())) {
    auto &By = *cast<Instruction>(U);
    if (!Budget || isa<PHINode>(By))
      return Own;
    --Budget;
    BasicBlock *Its = onlyPacks(By) ? homeOf(By, Context, Moves, Budget) : By.getParent();
    if (Home && Its != Home)
      return Own;
    Home = Its;
  }
  const CycleInfo &Cycles = Context.analysis<CycleAnalysis>();
  if (!Home || Home == Own || Cycles.getCycle(Home) != Cycles.getCycle(Own))
    return Own;
  if (Moves)
    I.moveBefore(*Home, Home->getFirstInsertionPt());
  return Home;
}

static BasicBlock *homeOf(Instruction &I, RuleContext &Context, bool Moves = false) {
  unsigned Budget = MaxPackingSteps * elementsOf(I);
  return homeOf(I, Context, Moves, Budget);
}

void sinkToUsers(Instruction &I, RuleContext &Context) { homeOf(I, Context, /*Moves=*/true); }

unsigned valuesIn(ArrayRef<Instruction *> Group) {
  unsigned Count = 0;
  for (Instruction *Each : Group)
    Count += elementsOf(*Each);
  return Count;
}

SmallVector<ArrayRef<Instruction *>> groupsForOneTest(ArrayRef<Instruction *> All,
                                                      RuleContext &Context) {
  SmallVector<ArrayRef<Instruction *>> Groups;
  while (!All.empty()) {
    size_t Count = 1;
    while (Count < All.size() && valuesIn(All.take_front(Count + 1)) <= MostUnderTest &&
           All[Count]->getParent() == All[0]->getParent() &&
           homeOf(*All[Count], Context) == homeOf(*All[0], Context) &&
           sinkUsers(All.take_front(Count), *All[Count], Context.analysis<AAManager>(),
                     /*Moves=*/false))
      ++Count;
    Groups.push_back(All.take_front(Count));
    All = All.drop_front(Count);
  }
  return Groups;
}

static void sinkInto(Value *V, Instruction &Before) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->hasOneUser() || isa<FreezeInst, PHINode>(I))
    return;
  I->moveBefore(*Before.getParent(), Before.getIterator());
  for (Value *Operand : I->operand_values())
    sinkInto(Operand, *I);
}

void postponeUses(ArrayRef<Instruction *> Choices, RuleContext &Context) {
  Instruction *Last = Choices.back();
  sinkUsers(Choices.drop_back(), *Last, Context.analysis<AAManager>(), /*Moves=*/true);
}

void testTogether(ArrayRef<Instruction *> Choices) {
  Instruction *Last = Choices.back();
  IRBuilder<> Builder(Last);
  SmallVector<Value *, 4> Tests;
  auto InputOf = [&](size_t Number) {
    return cast<User>(Choices[std::min(Number, Choices.size() - 1)]->getOperand(0))->getOperand(0);
  };
  for (size_t First = 0; First < Choices.size(); First += 2)
    Tests.push_back(Builder.CreateFCmpUNO(InputOf(First), InputOf(First + 1)));
  BasicBlock *Head = Last->getParent();
  enterColdSide(Builder, Builder.CreateOr(Tests));
  Instruction *ColdEnd = &*Builder.GetInsertPoint();
  BasicBlock *Tail = Last->getParent();
  for (Instruction *Choice : Choices) {
    Choice->moveBefore(*ColdEnd->getParent(), ColdEnd->getIterator());
    sinkInto(Choice->getOperand(0), *Choice);
    sinkInto(Choice->getOperand(1), *Choice);
    Builder.SetInsertPoint(&Tail->front());
    PHINode *Either = Builder.CreatePHI(Choice->getType(), 2);
    Choice->replaceAllUsesWith(Either);
    Either->addIncoming(Choice->getOperand(2), Head);
    Either->addIncoming(Choice, Choice->getParent());
  }
}

} // namespace wavefold
