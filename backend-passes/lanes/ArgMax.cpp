// arg-max: branches that only compare a shuffled value and choose --> selects. Lanes disagree on such
// a comparison, so the wave runs every side anyway, and pays for the exec masks on top.
#include "backend-passes/lanes/ShuffleCall.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxBlocks = 5, MaxComparisons = 6, MaxDepth = 4;

/// The blocks from a branch to where its sides meet, each after its predecessors.
struct Region {
  SmallSetVector<BasicBlock *, 8> Blocks;
  BasicBlock *Join = nullptr;

  static std::optional<Region> from(BasicBlock &Head) {
    Region Found;
    Found.Blocks.insert(&Head);
    SmallSetVector<BasicBlock *, 4> Next(succ_begin(&Head), succ_end(&Head));
    unsigned Comparisons = 0;
    auto IsInside = [&](BasicBlock *Block) { return Found.Blocks.contains(Block); };
    auto IsReady = [&](BasicBlock *Block) { return all_of(predecessors(Block), IsInside); };
    while (Next.size() > 1) {
      const auto *Ready = find_if(Next, IsReady);
      if (Ready == Next.end() || Found.Blocks.size() == MaxBlocks || IsInside(*Ready))
        return std::nullopt;
      BasicBlock *Block = *Ready;
      for (Instruction &I : *Block) {
        bool IsFree = compat::isBranch(I) || compat::isDebugOrPseudo(I) ||
                      isa<BitCastInst, TruncInst, PHINode, SelectInst>(I) ||
                      (I.isBitwiseLogicOp() && I.getType()->isIntegerTy(1));
        // A test for a NaN may mask the sign first.
        bool Compares = isa<CmpInst>(I) || match(&I, m_And(m_Value(), m_MaxSignedValue()));
        if (!IsFree && (!Compares || ++Comparisons > MaxComparisons))
          return std::nullopt;
      }
      Found.Blocks.insert(Block);
      Next.remove(Block);
      Next.insert(succ_begin(Block), succ_end(Block));
    }
    Found.Join = Next.front();
    return IsInside(Found.Join) ? std::nullopt : std::optional(Found);
  }

  bool branchesOnShuffle() const {
    return any_of(Blocks, [&](BasicBlock *Block) {
      return comesFromShuffle(Block->getTerminator()->getOperand(0));
    });
  }

private:
  bool comesFromShuffle(Value *V, unsigned Depth = 0) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !Blocks.contains(I->getParent()) || Depth > MaxDepth || isa<PHINode>(I))
      return false;
    return isa<ShuffleCall>(I) || any_of(I->operand_values(), [&](Value *Operand) {
             return comesFromShuffle(Operand, Depth + 1);
           });
  }
};

class BranchFlattener {
public:
  explicit BranchFlattener(const Region &Flat)
      : Flat(Flat), Head(Flat.Blocks.front()), Builder(Head->getTerminator()) {}

  void run(RuleContext &Context) {
    for (BasicBlock *Block : Flat.Blocks) {
      if (Block != Head) {
        for (PHINode &Phi : Block->phis())
          Phi.replaceAllUsesWith(choose(Phi));
        Head->splice(Builder.GetInsertPoint(), Block, Block->getFirstNonPHIIt(),
                     Block->getTerminator()->getIterator());
      }
      noteEdges(*Block);
    }
    for (PHINode &Phi : Flat.Join->phis()) {
      Value *Chosen = choose(Phi);
      Phi.removeIncomingValueIf(
          [&](unsigned Index) { return Flat.Blocks.contains(Phi.getIncomingBlock(Index)); },
          /*DeletePHIIfEmpty=*/false);
      Phi.addIncoming(Chosen, Head);
    }
    for (Value *Condition : make_second_range(Taken))
      Context.eraseIfUnused(Condition);
    Instruction *Fork = Head->getTerminator();
    IRBuilder<>(Fork).CreateBr(Flat.Join);
    Fork->eraseFromParent();
    for (BasicBlock *Block : drop_begin(Flat.Blocks))
      Block->dropAllReferences();
    for (BasicBlock *Block : drop_begin(Flat.Blocks))
      Block->eraseFromParent();
  }

private:
  // The logical forms keep poison from a side that the lane did not take out of the result.
  Value *either(Value *A, Value *B) { return A ? Builder.CreateLogicalOr(A, B) : B; }

  void noteEdges(BasicBlock &Block) {
    Value *Runs = nullptr;
    if (&Block != Head)
      for (BasicBlock *From : predecessors(&Block))
        Runs = either(Runs, Taken[{From, &Block}]);
    Instruction *Branch = Block.getTerminator();
    if (BasicBlock *Only = Block.getUniqueSuccessor()) {
      Taken[{&Block, Only}] = Runs ? Runs : Builder.getTrue();
      return;
    }
    for (unsigned Side : {0, 1}) {
      Value *Holds = Side ? Builder.CreateNot(Branch->getOperand(0)) : Branch->getOperand(0);
      Taken[{&Block, Branch->getSuccessor(Side)}] =
          Runs ? Builder.CreateLogicalAnd(Runs, Holds) : Holds;
    }
  }

  Value *choose(PHINode &Phi) {
    MapVector<Value *, Value *> When;
    for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
      if (Flat.Blocks.contains(From))
        When[Incoming] = either(When.lookup(Incoming), Taken[{From, Phi.getParent()}]);
    Value *Result = When.back().first;
    for (auto [Incoming, Condition] : drop_end(When))
      Result = Builder.CreateSelect(Condition, Incoming, Result);
    return Result;
  }

  const Region &Flat;
  BasicBlock *Head;
  IRBuilder<> Builder;
  MapVector<std::pair<BasicBlock *, BasicBlock *>, Value *> Taken;
};

} // namespace

void selectInsteadOfBranching(RuleContext &Context) {
  SmallSetVector<BasicBlock *, 8> Heads;
  for (ShuffleCall *Shuffle : shufflesOf(Context.F))
    Heads.insert(Shuffle->getParent());
  SmallVector<WeakVH> Joins;
  for (BasicBlock *Head : Heads) {
    Instruction *Branch = Head->getTerminator();
    if (!match(Branch, m_Br(m_Value(), m_BasicBlock(), m_BasicBlock())))
      continue;
    std::optional<Region> Found = Region::from(*Head);
    if (!Found || !Found->branchesOnShuffle())
      continue;
    if (!Context.mayRewrite(*Branch, "choosing between the lanes' values with selects"))
      continue;
    BranchFlattener(*Found).run(Context);
    Joins.emplace_back(Found->Join);
  }
  for (Value *Join : Joins)
    MergeBlockIntoPredecessor(cast<BasicBlock>(Join));
}

} // namespace wavefold
