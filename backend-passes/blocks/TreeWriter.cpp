#include "backend-passes/blocks/TreeWriter.h"

#include "backend-passes/blocks/LaunchTest.h"
#include "backend-passes/blocks/TermWriter.h"
#include "backend-passes/common/ColdSide.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace wavefold {
namespace {

class TreeWriter {
public:
  TreeWriter(RuleContext &Context, const BlockTree &Tree, const TreePlan &Plan,
             const Aftermath &After)
      : Context(Context), Tree(Tree), Plan(Plan), After(After), Results(Tree.Results),
        Builder(Context, Tree.Barrier.Call) {}

  void run() {
    setApart();
    findNeededThreads();
    Builder.SetInsertPoint(Head->getTerminator());
    Builder.SetCurrentDebugLocation(Tree.Barrier.Call->getDebugLoc());
    Value *Fits = testLaunch(Context, Builder, Tree, Plan);
    BasicBlock *Cold = newBlock(Entry), *Fast = newBlock(Cold);
    Builder.CreateCondBr(Builder.CreateNot(Fits), Cold, Fast,
                         MDBuilder(Builder.getContext()).createUnlikelyBranchWeights());
    Head->getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(Cold);
    markColdSide(Builder);
    Builder.CreateBr(Entry);
    Entry->replacePhiUsesWith(Head, Cold);

    Builder.SetInsertPoint(Fast);
    writeFastForm(Cold);
    for (Instruction *I : Tree.Code)
      if (isa<IntrinsicInst>(I) && BlockBarrier::around(*I))
        I->setMetadata(ColdTreeMetadata, MDNode::get(Builder.getContext(), {}));
  }

private:
  BasicBlock *newBlock(BasicBlock *Before = nullptr) {
    return BasicBlock::Create(Builder.getContext(), "", &Context.F, Before ? Before : Exit);
  }

  /// A value that only happens to be computed in the tree goes before it.
  bool hoistOutOfTree(Value *V, unsigned Depth = 0) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !Tree.Code.contains(I) || I->getParent() == Head)
      return true;
    if (isa<PHINode, LoadInst>(I) || Depth == 8 ||
        !all_of(I->operand_values(), [&](Value *Part) { return hoistOutOfTree(Part, Depth + 1); }))
      return false;
    I->moveBefore(*Head, Head->getTerminator()->getIterator());
    return true;
  }

  /// Afterwards only Head leads into the tree, and only Exiting out of it.
  void setApart() {
    if (Tree.Rolled) {
      Entry = Tree.Rolled->getHeader();
      Exiting = Tree.Rolled->getLoopLatch();
      Exit = Tree.Rolled->getExitBlock();
      Head = SplitBlockPredecessors(Entry, Tree.Rolled->getLoopPredecessor(), "");
      return;
    }
    Head = Tree.Opening.Acquire->getParent();
    Entry = Head->splitBasicBlock(Tree.Opening.Acquire->getNextNode());
    Exiting = Tree.Closing.Acquire->getParent();
    Exit = Exiting->splitBasicBlock(&Tree.firstAfter());
    Results.remove_if([&](const auto &Each) { return hoistOutOfTree(Each.first); });
  }

  unsigned liveCellsOf(unsigned Array) const {
    unsigned Live = std::min(After.LiveCells[Array], Tree.Steps[Plan.FirstAlone].Width);
    return Live > Plan.Lanes ? alignTo(Live, Plan.Lanes) : Live;
  }

  void findNeededThreads() {
    unsigned Threads = std::max(1u, std::min(After.ResultThreads, Plan.Span));
    for (unsigned Array = 0; Array < Tree.Arrays.size(); ++Array)
      Threads = std::max(Threads, liveCellsOf(Array));
    Needed.resize(Tree.Steps.size());
    for (auto [Step, Its] : zip(reverse(Tree.Steps), reverse(Needed))) {
      Its = Threads;
      Threads = std::max(Threads, std::min(Threads, Step.Width) + Step.Distance);
    }
  }

  Value *countAt(unsigned Step) const {
    return ConstantInt::get(Tree.Count->getType(), Tree.FirstCount >> Step);
  }

  bool followsBarrier() const {
    constexpr unsigned MaxBlocks = 4;
    BasicBlock *Block = Head;
    for (unsigned Count = 0; Block && Count < MaxBlocks;
         ++Count, Block = Block->getSinglePredecessor())
      for (Instruction &I : reverse(*Block)) {
        if (std::optional<BlockBarrier> Earlier = BlockBarrier::around(I))
          return Earlier->ordersAsMuchAs(Tree.Barrier);
        auto *Load = dyn_cast<LoadInst>(&I);
        if (Load ? Load->getPointerAddressSpace() != AMDGPUAS::CONSTANT_ADDRESS
                 : I.mayReadOrWriteMemory() || I.mayHaveSideEffects())
          return false;
      }
    return false;
  }

  using ValueList = SmallVector<Value *, 4>;

  /// if (Condition) Then else Else. Each gives values, which are joined.
  ValueList writeIf(Value *Condition, function_ref<ValueList()> Then,
                    function_ref<ValueList()> Else) {
    BasicBlock *Fork = Builder.GetInsertBlock(), *Taken = newBlock();
    Builder.SetInsertPoint(Taken);
    ValueList IfTaken = Then();
    BasicBlock *TakenEnd = Builder.GetInsertBlock(), *Other = newBlock();
    Builder.SetInsertPoint(Other);
    ValueList Joined = Else();
    BasicBlock *OtherEnd = Builder.GetInsertBlock(), *Meeting = Other;
    if (Other->empty()) {
      OtherEnd = Fork;
    } else {
      Builder.CreateBr(Meeting = newBlock());
    }
    Builder.SetInsertPoint(Fork);
    Builder.CreateCondBr(Condition, Taken, Other);
    Builder.SetInsertPoint(TakenEnd);
    Builder.CreateBr(Meeting);
    Builder.SetInsertPoint(Meeting);
    for (auto [First, Second] : zip_equal(IfTaken, Joined)) {
      if (First == Second)
        continue;
      PHINode *Phi = Builder.CreatePHI(First->getType(), 2);
      Phi->addIncoming(First, TakenEnd);
      Phi->addIncoming(Second, OtherEnd);
      Second = Phi;
    }
    return Joined;
  }

  Value *isBelow(unsigned Limit) { return Builder.CreateICmpULT(Thread, Builder.getInt32(Limit)); }

  /// A step between waves, as the source has it.
  void writeSharedStep(const TermWriter::Setting &In, unsigned Number, TreeState &State) {
    const TreeStep &Step = Tree.Steps[Number];
    auto Unchanged = [&] { return State.Carried; };
    auto Work = [&] {
      TermWriter Terms(In, State, Number, 0, Step.Width);
      ValueList Cells, Carried;
      for (const CellTerm *Written : Step.Written)
        Cells.push_back(Written ? Terms.valueOf(*Written) : nullptr);
      for (const CellTerm *Next : Tree.Steps[Number + 1].Carried)
        Carried.push_back(Terms.valueOf(*Next->Operands[0]));
      for (auto [Array, Cell] : enumerate(Cells))
        if (Cell)
          Terms.store(Array, 0, Cell);
      return Carried;
    };
    auto Whole = [&] {
      ValueList Carried = writeIf(isBelow(Step.Width), Work, Unchanged);
      Tree.Barrier.repeat(Builder);
      return Carried;
    };
    State.Carried =
        Tree.Count ? writeIf(Builder.CreateICmpUGE(Tree.Count, countAt(Number)), Whole, Unchanged)
                   : Whole();
  }

  /// The steps from \p First, or from a later one for a smaller count, until one column is left. Gives
  /// that of each array, and then the loop's variables.
  ValueList writeColumnSteps(const TermWriter::Setting &In, unsigned First,
                             const TreeState &State) {
    auto FromHere = [&] {
      TermWriter &Terms = FirstWave.emplace(In, First, State);
      ValueList Left;
      SmallVector<std::tuple<unsigned, unsigned, Value *>> Upper;
      for (unsigned Array = 0; Array < Tree.Arrays.size(); ++Array) {
        Left.push_back(Terms.columnBefore(Plan.FirstInWave, Array, 0));
        unsigned Live = std::min(liveCellsOf(Array), Tree.Steps[First].Width);
        for (unsigned Column = 1; Column * Plan.Lanes < Live; ++Column)
          Upper.emplace_back(Array, Column, Terms.columnBefore(Plan.FirstInWave, Array, Column));
      }
      for (const CellTerm *Each : Tree.Steps[Plan.LastStart].Carried)
        Left.push_back(Terms.valueOf(*Each));
      for (auto [Array, Column, Cells] : Upper)
        Terms.store(Array, Column, Cells);
      return Left;
    };
    if (!Tree.Count || First == Plan.LastStart)
      return FromHere();
    return writeIf(Builder.CreateICmpUGE(Tree.Count, countAt(First)), FromHere,
                   [&] { return writeColumnSteps(In, First + 1, State); });
  }

  /// Gives the results, and then the forwarded cells. \p Idle are the other waves' results.
  ValueList writeFirstWave(const TermWriter::Setting &In, const TreeState &State,
                           ArrayRef<Value *> Idle) {
    ValueList Left = writeColumnSteps(In, Plan.FirstAlone, State), Given;
    TreeState InWave;
    InWave.Cells.assign(Left.begin(), Left.begin() + Tree.Arrays.size());
    InWave.Carried.assign(Left.begin() + Tree.Arrays.size(), Left.end());
    // With one start, the steps go on from the values that they have.
    TermWriter &Terms = Tree.Count ? FirstWave.emplace(In, Plan.FirstInWave, InWave) : *FirstWave;
    for (auto [Term, InOthers] : zip(make_second_range(Results), Idle))
      Given.push_back(Term->IsStateful ? Terms.valueOf(*Term) : InOthers);
    for (auto [Load, Array] : After.Forwarded)
      Given.push_back(Terms.as(Load->getType(), Terms.columnBefore(Tree.Steps.size(), Array, 0)));

    MapVector<unsigned, SmallVector<std::pair<unsigned, Value *>, 2>> ByLanes;
    for (unsigned Array = 0; Array < Tree.Arrays.size(); ++Array)
      if (unsigned Live = std::min(liveCellsOf(Array), Plan.Span))
        ByLanes[Live].emplace_back(Array, Terms.columnBefore(Tree.Steps.size(), Array, 0));
    for (auto &Group : ByLanes) {
      auto Store = [&] {
        for (auto [Array, Cells] : Group.second)
          Terms.store(Array, 0, Cells);
        return ValueList();
      };
      if (Group.first == Plan.Span)
        Store();
      else
        writeIf(Builder.isLaneIn(laneBit(Group.first) - 1), Store, [] { return ValueList(); });
    }
    return Given;
  }

  void orderWithinWave() {
    SyncScope::ID Wave = Builder.getContext().getOrInsertSyncScopeID("wavefront");
    Builder.CreateFence(AtomicOrdering::Release, Wave);
    Builder.CreateIntrinsic(Builder.getVoidTy(), Intrinsic::amdgcn_wave_barrier, {});
    Builder.CreateFence(AtomicOrdering::Acquire, Wave);
  }

  void writeFastForm(BasicBlock *Cold) {
    Thread = Builder.workItemId(0);
    const TermWriter::Setting In = {Tree,       Context.GPU, Builder,          Thread,
                                    Plan.Lanes, Plan.Span,   Plan.FirstInWave, Needed};
    if (!followsBarrier())
      Tree.Barrier.repeat(Builder);
    TreeState State;
    for (const CellTerm *Each : Tree.Steps.front().Carried)
      State.Carried.push_back(cast<PHINode>(Each->Source)->getIncomingValueForBlock(Cold));
    for (unsigned Number = 0; Number < Plan.FirstAlone; ++Number)
      writeSharedStep(In, Number, State);

    TermWriter InAll(In, State, Plan.FirstAlone, 0, MaxBlockThreads);
    TermWriter InOthers(In, State, Plan.FirstAlone, Plan.Span, MaxBlockThreads);
    ValueList Idle;
    for (const CellTerm *Term : make_second_range(Results))
      Idle.push_back((Term->IsStateful ? InOthers : InAll).valueOf(*Term));
    auto InFirstWave = [&] {
      ValueList Values = writeFirstWave(In, State, Idle);
      if (After.IsTouchedInWave && !After.IsTouchedByOtherWaves)
        orderWithinWave();
      if (After.Epilogue)
        writeEpilogue(Values);
      return After.Epilogue ? Idle : Values;
    };
    ValueList Values = writeIf(isBelow(Plan.Span), InFirstWave, [&] { return Idle; });
    if (After.Epilogue) {
      Builder.CreateRetVoid();
      return;
    }
    if (After.IsTouchedByOtherWaves)
      Tree.Barrier.repeat(Builder);
    BasicBlock *End = Builder.GetInsertBlock();
    Builder.CreateBr(Exit);
    for (PHINode &Phi : Exit->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Exiting), End);
    for (auto [Old, New] : zip(make_first_range(Results), Values))
      joinResult(*Old, New, End);
  }

  void joinResult(Instruction &Old, Value *New, BasicBlock *End) const {
    SSAUpdater Updater;
    Updater.Initialize(Old.getType(), "");
    Updater.AddAvailableValue(Exiting, &Old);
    Updater.AddAvailableValue(End, New);
    for (Use *U : to_vector(make_pointer_range(Old.uses())))
      if (!Tree.Code.contains(cast<Instruction>(U->getUser())))
        Updater.RewriteUse(*U);
  }

  /// Copies the rest of the kernel. \p Values are the results, and then the forwarded cells.
  void writeEpilogue(ArrayRef<Value *> Values) {
    ValueToValueMapTy Copies;
    for (auto [Old, New] : zip(make_first_range(Results), Values))
      Copies[Old] = New;
    for (auto [Load, Cell] :
         zip(make_first_range(After.Forwarded), Values.drop_front(Results.size())))
      Copies[Load] = Cell;
    for (PHINode &Phi : Exit->phis()) {
      Value *Incoming = Phi.getIncomingValueForBlock(Exiting), *New = Copies.lookup(Incoming);
      Copies[&Phi] = New ? New : Incoming;
    }
    auto Repeat = [&] {
      for (BasicBlock *Block : {Exit, After.Epilogue})
        for (Instruction &I : drop_end(*Block))
          if (!Copies.count(&I) && !compat::isDebugOrPseudo(I)) {
            Builder.SetCurrentDebugLocation(I.getDebugLoc());
            Instruction *Copy = Builder.Insert(I.clone());
            RemapInstruction(Copy, Copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
            Copies[&I] = Copy;
          }
      return ValueList();
    };
    writeIf(Builder.isLaneIn(maskTrailingOnes<uint64_t>(After.EpilogueThreads)), Repeat,
            [] { return ValueList(); });
  }

  RuleContext &Context;
  const BlockTree &Tree;
  const TreePlan &Plan;
  const Aftermath &After;
  MapVector<Instruction *, const CellTerm *> Results;
  WaveBuilder Builder;
  BasicBlock *Head = nullptr, *Entry = nullptr, *Exiting = nullptr, *Exit = nullptr;
  Value *Thread = nullptr;
  std::optional<TermWriter> FirstWave;
  SmallVector<unsigned, 10> Needed;
};

} // namespace

void writeTree(RuleContext &Context, const BlockTree &Tree, const TreePlan &Plan,
               const Aftermath &After) {
  TreeWriter(Context, Tree, Plan, After).run();
}

} // namespace wavefold
