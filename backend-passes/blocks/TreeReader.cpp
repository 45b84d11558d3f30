// Finds a tree's steps, and which cell of which array each of their accesses means.
#include "backend-passes/blocks/TreeRun.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxTreeSteps = 11, MaxTreeArrays = 8;
constexpr StringLiteral OtherCode =
    "a step does more than combine cells of LDS that are indexed by threadIdx.x";

class TreeReader {
public:
  TreeReader(RuleContext &Context, const BlockFlow &Flow)
      : Layout(Context.F.getDataLayout()), Flow(Flow), Tree(std::make_unique<BlockTree>()),
        Run(*Tree, Context, Flow) {}

  /// Reads up to \p Most steps, and gives how many there were.
  unsigned readSteps(const BlockBarrier &Opening, unsigned Most) {
    Tree->Barrier = Tree->Opening = Opening;
    for (Instruction *Next = Opening.Acquire->getNextNode(); Tree->Steps.size() < Most;) {
      Next = Run.runFrom(Next);
      if (!Next || !Run.Passed || !Run.Passed->ordersAsMuchAs(Opening) ||
          Run.Passed->Call == Opening.Call)
        break;
      Tree->Closing = *Run.Passed;
      if (!addStep(Run.takeStep()))
        break;
    }
    return Tree->Steps.size();
  }

  /// \p Counter, if there is one, starts from \p FirstCount.
  bool readTurns(Loop &Rolled, PHINode *Counter, unsigned FirstCount) {
    Tree->Rolled = &Rolled;
    Tree->FirstCount = FirstCount;
    BasicBlock *Header = Rolled.getHeader(), *From = Rolled.getLoopPredecessor();
    Tree->Count = Counter ? Counter->getIncomingValueForBlock(From) : nullptr;
    SmallVector<const CellTerm *> Incoming;
    for (PHINode &Phi : Header->phis())
      Incoming.push_back(Run.termOf(&Phi == Counter ? ConstantInt::get(Phi.getType(), FirstCount)
                                                    : Phi.getIncomingValueForBlock(From)));
    while (Tree->Steps.size() < MaxTreeSteps) {
      SmallVector<const CellTerm *, 1> Carried;
      for (auto [Phi, Term] : zip(Header->phis(), Incoming)) {
        if (Counter ? &Phi != Counter : !isCounter(Phi))
          Carried.push_back(Term = Run.make({CellTerm::Carried, Phi.getType(), &Phi, {Term}}));
        Run.define(Phi, Term);
        Tree->Code.insert(&Phi);
      }
      Instruction *End = runTurn(*Header);
      if (!End)
        return false;
      for (auto [Phi, Term] : zip(Header->phis(), Incoming))
        Term = Run.termOf(Phi.getIncomingValueForBlock(End->getParent()));
      if (!addStep(Turn))
        return false;
      Tree->Steps.back().Carried = Carried;
      for (auto [Phi, Term] : zip(Header->phis(), Incoming))
        if (const CellTerm *Old = Run.termOf(&Phi);
            Old->Kind == CellTerm::Carried && whenIdle(Term, Tree->Steps.back().Width) != Old)
          return false;

      Value *Condition;
      BasicBlock *Then, *Else;
      if (!match(End, m_Br(m_Value(Condition), Then, Else)))
        return false;
      auto *Taken = dyn_cast_or_null<ConstantInt>(Run.Index.constantOf(Condition));
      if (!Taken)
        return false;
      if ((Taken->isOne() ? Then : Else) != Header)
        return true;
    }
    return false;
  }

  std::unique_ptr<BlockTree> finish(StringRef &Refusal) {
    if (Refusal = obstacleInArrays(); !Refusal.empty())
      return nullptr;
    for (Instruction *I : Tree->Code)
      if (any_of(I->users(), [&](User *U) { return !Tree->Code.contains(cast<Instruction>(U)); })) {
        Tree->Results[I] = Run.termOf(I);
        Tree->KeepsRegisters |= Tree->Results[I]->IsStateful;
      }
    SmallPtrSet<const CellTerm *, 32> Seen;
    for (const TreeStep &Step : Tree->Steps)
      for (const CellTerm *Term : Step.Written)
        Tree->KeepsRegisters |= Term && needsOwnThread(*Term, Seen);
    return std::move(Tree);
  }

private:
  /// In a loop of constant bounds: a variable that no step computes.
  bool isCounter(const PHINode &Phi) const {
    auto IsOwn = [&](const Value *V) { return V == &Phi || isa<Constant>(V); };
    return Phi.getType()->isIntegerTy() && all_of(Phi.incoming_values(), [&](const Value *V) {
             return isa<Constant>(V) ||
                    (isa<BinaryOperator>(V) && Tree->Rolled->contains(cast<Instruction>(V)) &&
                     all_of(cast<User>(V)->operand_values(), IsOwn));
           });
  }

  /// A turn has one barrier, and all its accesses on one side of that.
  Instruction *runTurn(BasicBlock &Header) {
    Instruction *Next = Run.runFrom(&*Header.getFirstNonPHIIt());
    if (!Next || !Run.Passed)
      return nullptr;
    Tree->Barrier = *Run.Passed;
    size_t Early = Run.accessCount();
    Next = Run.runFrom(Next);
    if (!Next || Run.Passed || (Early && Run.accessCount() != Early))
      return nullptr;
    Tree->Code.insert(Next);
    Turn = Run.takeStep();
    return Next;
  }

  /// What \p Term comes to in the threads from \p Width on, as far as its choices show.
  static const CellTerm *whenIdle(const CellTerm *Term, unsigned Width) {
    while (Term->Kind == CellTerm::Choice) {
      const CellTerm *If = whenIdle(Term->Operands[0], Width);
      if (If->Kind == CellTerm::Below && If->Index.Offset <= Width)
        Term = Term->Operands[2];
      else if (If->Kind == CellTerm::Outside && isa<ConstantInt>(If->Source))
        Term = Term->Operands[cast<ConstantInt>(If->Source)->isOne() ? 1 : 2];
      else
        break;
    }
    return Term;
  }

  bool needsOwnThread(const CellTerm &Term, SmallPtrSetImpl<const CellTerm *> &Seen) const {
    if (!Seen.insert(&Term).second)
      return false;
    return Term.Kind == CellTerm::Carried ||
           (Term.Kind == CellTerm::Outside && !Flow.isSameInAllThreads(Term.Source)) ||
           any_of(Term.Operands, [&](const CellTerm *Part) { return needsOwnThread(*Part, Seen); });
  }

  int64_t bytesOf(Type *Of) const { return Layout.getTypeStoreSize(Of); }

  /// Notes in the access's term which array it means, and how far above the thread's own cell.
  bool locate(const TreeRun::Access &Each) const {
    std::optional<int64_t> Nearest;
    for (auto [Number, Array] : enumerate(Tree->Arrays)) {
      int64_t Scale = Array.Address.At.Scale,
              Gap = Each.Address.At.Offset - Array.Address.At.Offset;
      if (Array.Address.hasBaseOf(Each.Address) && Gap >= 0 && Gap % Scale == 0 &&
          (Each.Address.At.Scale == Scale || Each.Width == 1) &&
          bytesOf(Each.Term->Of) == bytesOf(Array.Element) &&
          (!Nearest || Gap / Scale < *Nearest)) {
        Nearest = Each.Term->Index.Offset = Gap / Scale;
        Each.Term->Array = Number;
      }
    }
    return Nearest && *Nearest <= MaxBlockThreads;
  }

  bool addStep(const TreeRun::Accesses &Found) {
    if (Tree->Steps.empty())
      for (const TreeRun::Access &Store : Found.Stores) {
        if (Store.Address.At.Scale < bytesOf(Store.Term->Of) || Store.Width < 2 ||
            Tree->Arrays.size() == MaxTreeArrays)
          return false;
        Tree->Arrays.push_back({Store.Address, Store.Term->Of, Store.Alignment});
      }
    TreeStep Step;
    Step.Written.resize(Tree->Arrays.size());
    for (const TreeRun::Access &Load : Found.Loads) {
      if (!locate(Load))
        return false;
      unsigned Distance = Load.Term->Index.Offset;
      if (Distance && Step.Distance && Distance != Step.Distance)
        return false;
      Step.Distance = std::max(Step.Distance, Distance);
      Step.Width = std::max(Step.Width, Load.Width);
    }
    // A cell that one thread reads while another writes it is a race, or counts on the wave.
    if (Found.Stores.empty() || !Step.Width || Step.Distance < Step.Width ||
        (!Tree->Steps.empty() && Step.extent() > Tree->Steps.back().extent()) ||
        (!Tree->Steps.empty() && Step.Width > Tree->Steps.back().Width))
      return false;
    for (const TreeRun::Access &Store : Found.Stores) {
      CellTerm Own = {CellTerm::Cell, Store.Term->Of};
      if (!locate({Store.Address, Store.Width, false, {}, &Own}) || Own.Index.Offset)
        return false;
      Step.Written[Own.Array] = Store.Term;
    }
    for (const TreeRun::Access &Load : Found.Loads)
      if (Load.Term->Index.Offset && !Load.IsConditional && Load.Width == Step.Distance)
        ReadToTheEnd.insert({Tree->Steps.size(), Load.Term->Array});
    Tree->Steps.push_back(Step);
    return true;
  }

  StringRef obstacleInArrays() const {
    int64_t Cells = Tree->Steps.front().extent();
    for (auto [Number, Array] : enumerate(Tree->Arrays)) {
      const LdsAddress &At = Array.Address;
      int64_t Bytes = bytesOf(Array.Element),
              End = At.At.Offset + At.At.Scale * (Cells - 1) + Bytes;
      // The first wave reads all cells, so they must be there.
      if (isDynamicLds(*At.Object) || !At.Shifts.empty()) {
        for (unsigned Step = 0; Step < (Tree->Count ? Tree->Steps.size() : 1); ++Step)
          if (!ReadToTheEnd.contains({Step, Number}))
            return "a step may stop short of the end of an array whose size is not known";
      } else if (At.At.Offset < 0 ||
                 End > int64_t(Layout.getTypeAllocSize(At.Object->getValueType()))) {
        return "its first step reaches past the end of its array";
      }
      for (const TreeArray &Other : Tree->Arrays) {
        if (&Other == &Array || !isSameLds(*At.Object, *Other.Address.Object))
          continue;
        int64_t Start = Other.Address.At.Offset, Gap = (Start - At.At.Offset) % At.At.Scale;
        bool Interleave = Other.Address.At.Scale == At.At.Scale && Gap >= Bytes &&
                          Gap + bytesOf(Other.Element) <= At.At.Scale;
        if (!At.hasBaseOf(Other.Address) || (Start >= At.At.Offset && Start < End && !Interleave))
          return "two of its arrays may overlap";
      }
    }
    return "";
  }

  const DataLayout &Layout;
  const BlockFlow &Flow;
  std::unique_ptr<BlockTree> Tree;
  TreeRun Run;
  TreeRun::Accesses Turn;
  /// The steps and arrays in which every cell up to the step's extent is read.
  DenseSet<std::pair<unsigned, unsigned>> ReadToTheEnd;
};

PHINode *halvedCounterOf(const Loop &Rolled) {
  for (PHINode &Phi : Rolled.getHeader()->phis())
    if (Value *Next = Phi.getIncomingValueForBlock(Rolled.getLoopLatch());
        Phi.getType()->isIntegerTy() && Phi.getType()->getIntegerBitWidth() >= 16 &&
        (match(Next, m_Shr(m_Specific(&Phi), m_One())) ||
         match(Next, m_IDiv(m_Specific(&Phi), m_SpecificInt(2)))))
      return &Phi;
  return nullptr;
}

} // namespace

Instruction &BlockTree::firstAfter() const {
  return Rolled ? *Rolled->getExitBlock()->getFirstNonPHIIt() : *Closing.Acquire->getNextNode();
}

std::unique_ptr<BlockTree> readUnrolledTree(RuleContext &Context, const BlockFlow &Flow,
                                            const BlockBarrier &Opening, StringRef &Refusal) {
  // The attempt at one step too many leaves traces.
  unsigned Steps = TreeReader(Context, Flow).readSteps(Opening, MaxTreeSteps);
  if (Steps < 2)
    return nullptr;
  TreeReader Reader(Context, Flow);
  Reader.readSteps(Opening, Steps);
  return Reader.finish(Refusal);
}

std::unique_ptr<BlockTree> readRolledTree(RuleContext &Context, const BlockFlow &Flow, Loop &Rolled,
                                          StringRef &Refusal) {
  PHINode *Counter =
      Rolled.getLoopLatch() && Rolled.getLoopPredecessor() ? halvedCounterOf(Rolled) : nullptr;
  if (!Counter)
    return nullptr;
  Refusal = OtherCode;
  if (Rolled.getExitingBlock() != Rolled.getLoopLatch() || !Rolled.getExitBlock())
    return nullptr;
  Value *Start = Counter->getIncomingValueForBlock(Rolled.getLoopPredecessor());
  if (isa<Constant>(Start)) {
    TreeReader Reader(Context, Flow);
    return Reader.readTurns(Rolled, nullptr, 0) ? Reader.finish(Refusal) : nullptr;
  }
  if (!Flow.isSameInAllThreads(Start))
    return nullptr;
  // The largest start that the arrays allow.
  for (unsigned Count = PowerOf2Ceil(Context.maxThreads()); Count >= 4; Count /= 2)
    if (TreeReader Reader(Context, Flow); Reader.readTurns(Rolled, Counter, Count))
      if (std::unique_ptr<BlockTree> Tree = Reader.finish(Refusal))
        return Tree;
  return nullptr;
}

} // namespace wavefold
