#include "backend-passes/formats/Decision.h"

#include "lowering/Compat.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// Enough for a tree of branches with a leaf for each of 16 codes.
constexpr unsigned MaxDecisionBlocks = 48;

std::optional<Decision> Decision::before(BasicBlock &Meeting, const DominatorTree &Dominators) {
  const DomTreeNode *Node = Dominators.getNode(&Meeting);
  if (!Node || !Node->getIDom())
    return std::nullopt;
  Decision Found = {Node->getIDom()->getBlock(), &Meeting, {}};
  Found.Blocks.insert(Found.Fork);
  for (unsigned Next = 0; Next < Found.Blocks.size(); ++Next) {
    BasicBlock *Block = Found.Blocks[Next];
    if (Next == MaxDecisionBlocks ||
        !(compat::isBranch(*Block->getTerminator()) || isa<SwitchInst>(Block->getTerminator())))
      return std::nullopt;
    for (BasicBlock *Successor : successors(Block)) {
      if (Dominators.dominates(Successor, Block) ||
          !Dominators.properlyDominates(Found.Fork, Successor))
        return std::nullopt;
      if (Successor != &Meeting)
        Found.Blocks.insert(Successor);
    }
  }
  if (!all_of(predecessors(&Meeting),
              [&](BasicBlock *From) { return Found.Blocks.contains(From); }))
    return std::nullopt;
  return Found;
}

Value *Decision::conditionOf(const BasicBlock &Block) {
  const Instruction *End = Block.getTerminator();
  return End->getNumSuccessors() > 1 ? End->getOperand(0) : nullptr;
}

BasicBlock *Decision::follow(function_ref<ConstantInt *(Value *)> ValueOf) const {
  BasicBlock *Block = Fork;
  for (unsigned Count = 0; Count < Blocks.size(); ++Count) {
    Instruction *End = Block->getTerminator();
    BasicBlock *Next = End->getSuccessor(0);
    if (Value *Condition = conditionOf(*Block)) {
      ConstantInt *Taken = ValueOf(Condition);
      if (!Taken)
        return nullptr;
      auto *Switch = dyn_cast<SwitchInst>(End);
      Next = Switch ? Switch->findCaseValue(Taken)->getCaseSuccessor()
                    : End->getSuccessor(Taken->isZero());
    }
    if (Next == Meeting)
      return Block;
    Block = Next;
  }
  return nullptr;
}

void eraseWithIdleDecisions(Function &F, ArrayRef<Instruction *> Unused) {
  SmallSetVector<BasicBlock *, 16> Meetings;
  SmallVector<WeakTrackingVH> Dead(Unused.begin(), Unused.end());
  RecursivelyDeleteTriviallyDeadInstructions(Dead, nullptr, nullptr, [&](Value *V) {
    if (auto *Phi = dyn_cast<PHINode>(V))
      Meetings.insert(Phi->getParent());
  });
  if (Meetings.empty())
    return;
  const DominatorTree Dominators(F);
  SmallVector<Decision> Idle;
  SmallPtrSet<const BasicBlock *, 32> Gone;
  for (BasicBlock *Meeting : Meetings) {
    std::optional<Decision> Found = Decision::before(*Meeting, Dominators);
    if (!Found || !Meeting->phis().empty() ||
        any_of(drop_begin(Found->Blocks), [](const BasicBlock *Block) {
          return any_of(*Block, std::mem_fn(&Instruction::mayHaveSideEffects));
        }))
      continue;
    Gone.insert(std::next(Found->Blocks.begin()), Found->Blocks.end());
    Idle.push_back(std::move(*Found));
  }
  erase_if(Idle, [&](const Decision &Each) { return Gone.contains(Each.Meeting); });

  for (const Decision &Each : Idle) {
    if (auto *Condition = dyn_cast_or_null<Instruction>(Decision::conditionOf(*Each.Fork)))
      Dead.emplace_back(Condition);
    Instruction *Old = Each.Fork->getTerminator();
    IRBuilder<>(Old).CreateBr(Each.Meeting);
    Old->eraseFromParent();
  }
  EliminateUnreachableBlocks(F);
  for (const Decision &Each : Idle)
    MergeBlockIntoPredecessor(Each.Meeting);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

} // namespace wavefold
