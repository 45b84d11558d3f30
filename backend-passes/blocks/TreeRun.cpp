#include "backend-passes/blocks/TreeRun.h"

#include "lowering/Compat.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr unsigned MaxOperationsInStep = 160, MaxBlocksInStep = 24, MaxCellBytes = 16;

TreeRun::TreeRun(BlockTree &Tree, RuleContext &Context, const BlockFlow &Flow)
    : Tree(Tree), Flow(Flow), Dominators(Context.analysis<DominatorTreeAnalysis>()),
      PostDominators(Context.analysis<PostDominatorTreeAnalysis>()) {}

CellTerm *TreeRun::make(CellTerm Term) {
  Term.Step = Step;
  Term.IsStateful = Term.Kind == CellTerm::Cell || Term.Kind == CellTerm::Carried ||
                    any_of(Term.Operands, std::mem_fn(&CellTerm::IsStateful));
  return &Tree.Terms.emplace_back(std::move(Term));
}

const CellTerm *TreeRun::truth(bool Holds) {
  return termOf(ConstantInt::getBool(Dominators.getRoot()->getContext(), Holds));
}

const CellTerm *TreeRun::choose(const CellTerm *If, const CellTerm *Then, const CellTerm *Else) {
  return Then == Else ? Then : make({CellTerm::Choice, Then->Of, nullptr, {If, Then, Else}});
}

const CellTerm *TreeRun::termOf(Value *V) {
  if (const CellTerm *Found = Values.lookup(V)) {
    Tree.KeepsRegisters |= Found->IsStateful && Found->Step != Step;
    return Found;
  }
  if (std::optional<Linear> Number = Index.linear(V); Number && Number->Scale)
    return make({CellTerm::Thread, V->getType(), nullptr, {}, *Number});
  if (std::optional<ThreadTest> Test = Index.test(V)) {
    const CellTerm *IsBelow = termOf(Threads{Test->Limit});
    return Test->HoldsBelow ? IsBelow : choose(IsBelow, truth(false), truth(true));
  }
  return make({CellTerm::Outside, V->getType(), V});
}

const CellTerm *TreeRun::termOf(const Threads &Some) {
  const CellTerm *IsBelow = make({CellTerm::Below, truth(true)->Of, nullptr, {}, {0, Some.Width}});
  return Some.Condition ? choose(IsBelow, Some.Condition, truth(false)) : IsBelow;
}

void TreeRun::define(Value &V, const CellTerm *Term) {
  Values[&V] = Term;
  Index.Known[&V] = Term->Kind == CellTerm::Outside ? dyn_cast<Constant>(Term->Source) : nullptr;
}

TreeRun::Threads TreeRun::narrowed(Threads Some, Value *Condition, bool Holds, unsigned Depth) {
  if (std::optional<ThreadTest> Test = Index.test(Condition); Test && Test->HoldsBelow == Holds)
    return {std::min(Some.Width, Test->Limit), Some.Condition};
  if (Index.constantOf(Condition) == ConstantInt::getBool(Condition->getContext(), Holds))
    return Some;
  Value *A, *B;
  if (Depth < 4 && (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
                          : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))))
    return narrowed(narrowed(Some, A, Holds, Depth + 1), B, Holds, Depth + 1);
  const CellTerm *Taken = termOf(Condition);
  if (!Holds)
    Taken = choose(Taken, truth(false), truth(true));
  return {Some.Width, Some.Condition ? choose(Some.Condition, Taken, truth(false)) : Taken};
}

static bool isUsedOnlyByElements(const Instruction &Vector) {
  return all_of(Vector.users(), [&](const User *U) {
    return isa<ShuffleVectorInst, ExtractElementInst, BinaryOperator, CmpInst>(U) &&
           cast<Instruction>(U)->getParent() == Vector.getParent();
  });
}

bool TreeRun::runOnElements(Instruction &I) {
  auto First = Elements.lookup(I.getOperand(0)), Second = Elements.lookup(I.getOperand(1));
  Type *Of = I.getType()->getScalarType();
  if (uint64_t Number; match(&I, m_ExtractElt(m_Value(), m_ConstantInt(Number)))) {
    if (Number < First.size())
      define(I, First[Number]);
    return Number < First.size();
  }
  SmallVector<const CellTerm *, 2> Result;
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I); Shuffle && isa<PoisonValue>(I.getOperand(1)))
    for (unsigned Number : Shuffle->getShuffleMask())
      Result.push_back(Number < First.size() ? First[Number] : termOf(PoisonValue::get(Of)));
  else if (isa<BinaryOperator, CmpInst>(I) && First.size() == Second.size())
    for (auto [A, B] : zip(First, Second))
      Result.push_back(make({CellTerm::Operation, Of, &I, {A, B}}));
  Elements[&I] = Result;
  return !Result.empty() && isUsedOnlyByElements(I);
}

bool TreeRun::access(Instruction &I, const Threads &In) {
  Type *Of = getLoadStoreType(&I);
  const DataLayout &Layout = I.getDataLayout();
  std::optional<LdsAddress> Address = Index.address(getLoadStorePointerOperand(&I));
  if (!Address || I.isVolatile() || I.isAtomic() || In.Width == MaxBlockThreads ||
      !(Of->isIntOrIntVectorTy() || Of->isFPOrFPVectorTy()) ||
      !Layout.typeSizeEqualsStoreSize(Of) || Layout.getTypeStoreSize(Of) > MaxCellBytes ||
      any_of(make_first_range(Address->Shifts), [&](const Value *Shift) {
        return Values.contains(Shift) || !Flow.isSameInAllThreads(Shift);
      }))
    return false;

  // LLVM makes one vector of the two cells of a tree's last step.
  if (auto *Pair = dyn_cast<FixedVectorType>(Of);
      Pair && isa<LoadInst>(I) && In.Width == 1 && Current.Stores.empty() && !Tree.Arrays.empty() &&
      Layout.getTypeStoreSize(Pair->getElementType()) ==
          Layout.getTypeStoreSize(Tree.Arrays.front().Element)) {
    for (unsigned Number = 0; Number < Pair->getNumElements(); ++Number) {
      CellTerm *Cell = make({CellTerm::Cell, Pair->getElementType()});
      Current.Loads.push_back({*Address, In.Width, In.Condition != nullptr, Align(), Cell});
      Elements[&I].push_back(Cell);
      Address->At.Offset += Layout.getTypeStoreSize(Cell->Of);
    }
    return isUsedOnlyByElements(I);
  }

  Access Now = {*Address, In.Width, In.Condition != nullptr, getLoadStoreAlignment(&I), nullptr};
  auto *Earlier = find_if(Current.Stores, [&](const Access &Store) {
    return Store.Address.hasBaseOf(*Address) && Store.Address.At.Offset == Address->At.Offset;
  });
  bool IsWritten = Earlier != Current.Stores.end();
  if (IsWritten && Earlier->Term->Of != Of)
    return false;
  // Even a store is listed as a load, so that its address is checked.
  Now.Term = make({CellTerm::Cell, Of});
  Current.Loads.push_back(Now);
  const CellTerm *Held = IsWritten ? Earlier->Term : Now.Term;
  if (isa<LoadInst>(I)) {
    define(I, Held);
    return true;
  }
  Now.Term = make({CellTerm::Choice, Of, nullptr, {termOf(In), termOf(I.getOperand(0)), Held}});
  if (IsWritten)
    Earlier->Term = Now.Term;
  else
    Current.Stores.push_back(Now);
  return true;
}

bool TreeRun::run(Instruction &I, const Threads &In) {
  Tree.Code.insert(&I);
  if (compat::isDebugOrPseudo(I))
    return true;
  if (++Operations > MaxOperationsInStep)
    return false;
  if (isa<LoadInst, StoreInst>(I))
    return access(I, In);
  auto *Call = dyn_cast<CallBase>(&I);
  if (I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I) ||
      (Call && (Call->isConvergent() || !isa<IntrinsicInst>(Call) || Call->hasOperandBundles())))
    return false;

  if (any_of(I.operand_values(), [&](Value *V) { return Elements.contains(V); }))
    return runOnElements(I);
  Values.erase(&I);
  Index.Known.erase(&I);
  auto Constants =
      to_vector(map_range(I.operand_values(), [&](Value *V) { return Index.constantOf(V); }));
  if (Constant *Folded = I.getType()->isIntegerTy() && !is_contained(Constants, nullptr)
                             ? ConstantFoldInstOperands(&I, Constants, I.getDataLayout())
                             : nullptr) {
    define(I, termOf(Folded));
    return true;
  }
  const CellTerm *Term = termOf(&I);
  if (Term->Kind == CellTerm::Outside) {
    // Such as an id, which depends on who asks.
    Tree.KeepsRegisters |= Call && Call->arg_empty();
    SmallVector<const CellTerm *, 3> Operands;
    for (Value *Operand : Call ? Call->args() : I.operands())
      Operands.push_back(termOf(Operand));
    bool IsChoice = isa<SelectInst>(I) && Operands[0]->Of->isIntegerTy() && !isa<FPMathOperator>(I);
    Term = make({IsChoice ? CellTerm::Choice : CellTerm::Operation, I.getType(), &I, Operands});
  }
  define(I, Term);
  return true;
}

BasicBlock *TreeRun::runBranches(BasicBlock &Fork) {
  BasicBlock *Meeting = PostDominators.getNode(&Fork)->getIDom()->getBlock();
  if (!Meeting ||
      (Tree.Rolled && (!Tree.Rolled->contains(Meeting) || Meeting == Tree.Rolled->getHeader())))
    return nullptr;
  SmallPtrSet<BasicBlock *, 16> Seen = {Meeting};
  SmallVector<BasicBlock *> Order = {Meeting};
  for (BasicBlock *Block : post_order_ext(&Fork, Seen)) {
    Order.push_back(Block);
    if (Seen.size() > MaxBlocksInStep)
      return nullptr;
  }
  Order.pop_back();

  SmallDenseMap<BasicBlock *, Threads, 8> Running = {{&Fork, {}}};
  for (BasicBlock *Block : reverse(Order)) {
    // The widest way in goes first, as the one that a choice takes by default.
    SmallVector<std::pair<BasicBlock *, Threads>, 4> Ways;
    for (BasicBlock *From : predecessors(Block)) {
      if (!Running.contains(From) || !compat::isBranch(*From->getTerminator()))
        return nullptr;
      Tree.Code.insert(From->getTerminator());
      Threads Coming = Running.lookup(From);
      BasicBlock *Then, *Else;
      if (Value *Condition;
          match(From->getTerminator(), m_Br(m_Value(Condition), Then, Else)) && Then != Else)
        Coming = narrowed(Coming, Condition, Then == Block);
      Ways.emplace_back(From, Coming);
    }
    std::iter_swap(Ways.begin(), max_element(Ways, [](const auto &A, const auto &B) {
                     return A.second.Width < B.second.Width;
                   }));

    for (PHINode &Phi : Block->phis()) {
      const CellTerm *Term = termOf(Phi.getIncomingValueForBlock(Ways.front().first));
      for (auto &[From, Coming] : drop_begin(Ways))
        Term = choose(termOf(Coming), termOf(Phi.getIncomingValueForBlock(From)), Term);
      define(Phi, Term);
      Tree.Code.insert(&Phi);
    }
    if (Block == Meeting)
      break;
    Threads In = Ways.front().second;
    if (BasicBlock *Above = Dominators.getNode(Block)->getIDom()->getBlock();
        PostDominators.dominates(Block, Above))
      In = Running.lookup(Above);
    else
      for (const Threads &Coming : make_second_range(drop_begin(Ways)))
        In.Condition = choose(termOf(Coming), truth(true), termOf(In));
    Running[Block] = In;
    for (Instruction &I : *Block)
      if (!isa<PHINode>(I) && !I.isTerminator() && !run(I, In))
        return nullptr;
  }
  return Meeting;
}

Instruction *TreeRun::runFrom(Instruction *First) {
  Passed.reset();
  for (Instruction *I = First;;) {
    if (Passed = BlockBarrier::around(*I); Passed) {
      for (; I != Passed->Acquire->getNextNode(); I = I->getNextNode())
        Tree.Code.insert(I);
      return I;
    }
    if (!I->isTerminator()) {
      if (!run(*I, {}))
        return nullptr;
      I = I->getNextNode();
      continue;
    }
    BasicBlock &Block = *I->getParent();
    if (Tree.Rolled && &Block == Tree.Rolled->getLoopLatch())
      return I;
    BasicBlock *Next = I->getNumSuccessors() ? runBranches(Block) : nullptr;
    if (!Next || ++Operations > MaxOperationsInStep)
      return nullptr;
    I = &*Next->getFirstNonPHIIt();
  }
}

TreeRun::Accesses TreeRun::takeStep() {
  ++Step;
  Elements.clear();
  Tree.OperationsInStep = std::max(Tree.OperationsInStep, std::exchange(Operations, 0));
  return std::exchange(Current, {});
}

} // namespace wavefold
