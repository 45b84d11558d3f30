#include "backend-passes/blocks/Aftermath.h"

#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Whether anything but a kernel's own LDS instructions can reach \p Object.
bool isExposed(const GlobalVariable &Object) {
  SmallSetVector<const Value *, 16> Pointers;
  for (const GlobalVariable &Other : Object.getParent()->globals())
    if (Other.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS && isSameLds(Object, Other))
      Pointers.insert(&Other);
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    for (const Use &U : Pointers[Next]->uses()) {
      const User *By = U.getUser();
      if (isa<Instruction>(By) && !isKernel(*cast<Instruction>(By)->getFunction()))
        return true;
      if (isa<GEPOperator, PHINode, SelectInst>(By))
        Pointers.insert(By);
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic>(By) &&
               (!isa<StoreInst>(By) || U.getOperandNo() != 1) &&
               (!isa<AtomicRMWInst, AtomicCmpXchgInst>(By) || U.getOperandNo() != 0))
        return true;
    }
  return false;
}

/// Visits what may run from \p First on. A path ends where \p Visit gives false.
void walkFrom(Instruction &First, function_ref<bool(Instruction &)> Visit) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (SmallVector<Instruction *> Pending = {&First}; !Pending.empty();) {
    Instruction *I = Pending.pop_back_val();
    BasicBlock *Block = I->getParent();
    if (all_of(make_range(I->getIterator(), Block->end()), Visit))
      for (BasicBlock *Next : successors(Block))
        if (Seen.insert(Next).second)
          Pending.push_back(&Next->front());
  }
}

/// How later instructions bear on one array.
class ArrayUses {
public:
  ArrayUses(const BlockTree &Tree, const TreeArray &Array, const DominatorTree &Dominators)
      : Tree(Tree), Own(Array.Address), Dominators(Dominators), Bytes(bytesOf(Array.Element)),
        IsExposed(isExposed(*Own.Object)) {}

  unsigned threadsAt(const Instruction &I) const {
    return Index.limitIn(*I.getParent(), Dominators);
  }

  /// \p I touches no cell from this one on.
  unsigned cellsTouchedBy(Instruction &I) const {
    unsigned All = Tree.Steps.front().extent();
    if (!mayTouch(I))
      return 0;
    std::optional<LdsAddress> At = addressOf(I);
    if (!At)
      return All;
    int64_t Begin = At->At.Offset - Own.At.Offset;
    int64_t End = Begin + At->At.Scale * (threadsAt(I) - 1) + bytesOf(getLoadStoreType(&I));
    if (End <= 0 || Begin >= Own.At.Scale * All)
      return 0;
    return std::min<int64_t>(All, divideCeil(uint64_t(End), Own.At.Scale));
  }

  /// Whether each thread that runs \p I reads or writes just its own cell.
  bool isOfOwnCell(Instruction &I) const {
    std::optional<LdsAddress> At = addressOf(I);
    return At && At->At.Offset == Own.At.Offset && bytesOf(getLoadStoreType(&I)) == Bytes &&
           (At->At.Scale == Own.At.Scale || threadsAt(I) == 1) && !I.isVolatile() && !I.isAtomic();
  }

  bool canForward(LoadInst &Load) const {
    Type *Of = Load.getType();
    return threadsAt(Load) == 1 && isOfOwnCell(Load) &&
           (Of->isIntOrIntVectorTy() || Of->isFPOrFPVectorTy()) &&
           Load.getDataLayout().typeSizeEqualsStoreSize(Of) &&
           none_of(make_range(Load.getParent()->begin(), Load.getIterator()),
                   [&](const Instruction &I) { return I.mayWriteToMemory() && mayTouch(I); });
  }

private:
  int64_t bytesOf(Type *Of) const { return Own.Object->getDataLayout().getTypeStoreSize(Of); }

  /// A value in the base may be another by now, if a loop has come round.
  std::optional<LdsAddress> addressOf(Instruction &I) const {
    Value *Pointer = getLoadStorePointerOperand(&I);
    std::optional<LdsAddress> At = Pointer ? Index.address(Pointer) : std::nullopt;
    return At && At->hasBaseOf(Own) && all_of(make_first_range(Own.Shifts), isSetOnce)
               ? At
               : std::nullopt;
  }

  static bool isSetOnce(const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return !I || I->getParent()->isEntryBlock();
  }

  bool mayPointIn(const Value *Pointer) const {
    unsigned Space = Pointer->getType()->getPointerAddressSpace();
    if (Space != AMDGPUAS::LOCAL_ADDRESS)
      return Space == AMDGPUAS::FLAT_ADDRESS && IsExposed;
    SmallVector<const Value *, 4> Objects;
    getUnderlyingObjects(Pointer, Objects);
    return any_of(Objects, [&](const Value *Object) {
      return !isa<GlobalVariable>(Object) || isSameLds(*cast<GlobalVariable>(Object), *Own.Object);
    });
  }

  bool mayTouch(const Instruction &I) const {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Call->isInlineAsm())
      return !isOwnAssembly(Call) && IsExposed;
    if (!I.mayReadOrWriteMemory())
      return false;
    return (Call && !isa<IntrinsicInst>(Call) && IsExposed) ||
           any_of(Call ? Call->args() : I.operands(), [&](const Value *V) {
             return V->getType()->isPtrOrPtrVectorTy() && mayPointIn(V);
           });
  }

  const BlockTree &Tree;
  const LdsAddress &Own;
  const DominatorTree &Dominators;
  ThreadIndex Index;
  const int64_t Bytes;
  const bool IsExposed;
};

/// No thread from this one on depends on what \p By makes of its operand.
unsigned threadsThatMind(const Instruction &By, const DominatorTree &Dominators,
                         unsigned Depth = 0) {
  // v_readlane reads a lane that does not run it.
  if (const auto *Call = dyn_cast<CallBase>(&By); Call && Call->isConvergent())
    return MaxBlockThreads;
  unsigned Here = ThreadIndex().limitIn(*By.getParent(), Dominators), Later = 0;
  if (Depth == 2 || !isa<PHINode, CastInst>(By) || By.hasNUsesOrMore(4))
    return Here;
  for (const User *U : By.users())
    Later = std::max(Later, threadsThatMind(*cast<Instruction>(U), Dominators, Depth + 1));
  return std::min(Here, Later);
}

} // namespace

void Aftermath::findEpilogue(const BlockTree &Tree, unsigned Lanes) {
  constexpr unsigned MaxCopied = 96;
  auto Returns = [](const BasicBlock *Block) {
    return isa<ReturnInst>(Block->getTerminator()) &&
           all_of(drop_end(*Block), compat::isDebugOrPseudo);
  };
  auto IsPure = [](const Instruction &I) {
    return compat::isDebugOrPseudo(I) ||
           isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(I);
  };
  auto IsConvergent = [](const Instruction &I) {
    return isa<CallBase>(I) && cast<CallBase>(I).isConvergent();
  };
  Instruction &First = Tree.firstAfter(), *Branch = First.getParent()->getTerminator();
  Value *Condition;
  BasicBlock *Then, *Else;
  if (!match(Branch, m_Br(m_Value(Condition), Then, Else)) ||
      !all_of(make_range(First.getIterator(), Branch->getIterator()), IsPure))
    return;
  std::optional<ThreadTest> Test = ThreadIndex().test(Condition);
  if (!Test || Test->Limit > Lanes)
    return;
  if (!Test->HoldsBelow)
    std::swap(Then, Else);
  if (Returns(Else) && Then->getSinglePredecessor() && Then->getSingleSuccessor() == Else &&
      Then->phis().empty() && Then->size() <= MaxCopied && none_of(*Then, IsConvergent)) {
    Epilogue = Then;
    EpilogueThreads = Test->Limit;
  }
}

Aftermath::Aftermath(const BlockTree &Tree, RuleContext &Context, const BlockFlow &Flow,
                     unsigned Lanes) {
  const DominatorTree &Dominators = Context.analysis<DominatorTreeAnalysis>();
  findEpilogue(Tree, Lanes);
  for (unsigned Number = 0; Number < Tree.Arrays.size(); ++Number) {
    ArrayUses Uses(Tree, Tree.Arrays[Number], Dominators);
    unsigned &Live = LiveCells.emplace_back(0);
    walkFrom(Tree.firstAfter(), [&](Instruction &I) {
      unsigned Cells = Uses.cellsTouchedBy(I);
      if (!Cells)
        return true;
      // The block has a thread for each cell that the tree changed.
      if (isa<StoreInst>(I))
        return !Uses.isOfOwnCell(I) || !Flow.isRunByAll(*I.getParent()) ||
               Uses.threadsAt(I) != MaxBlockThreads;
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || I.getParent() != Epilogue || !Uses.canForward(*Load))
        Live = std::max(Live, Cells);
      else if (!is_contained(Forwarded, std::pair(Load, Number)))
        Forwarded.emplace_back(Load, Number);
      return true;
    });
    walkFrom(Tree.firstAfter(), [&](Instruction &I) {
      if (Uses.cellsTouchedBy(I) && !is_contained(make_first_range(Forwarded), &I))
        (Uses.threadsAt(I) <= Lanes ? IsTouchedInWave : IsTouchedByOtherWaves) = true;
      return !BlockBarrier::around(I);
    });
  }
  for (auto [Result, Term] : Tree.Results)
    for (User *U : Result->users())
      if (auto *By = cast<Instruction>(U); Term->IsStateful && !Tree.Code.contains(By))
        ResultThreads = std::max(ResultThreads, threadsThatMind(*By, Dominators));
}

} // namespace wavefold
