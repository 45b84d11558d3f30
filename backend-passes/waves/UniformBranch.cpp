// uniform-branch: `if (c) A; if (flag) B` --> `if (c) A else B`, where c is uniform.
// LLVM gives every branch the first form, which only a divergent one needs. The test of the flag takes
// five instructions from LLVM 23 on, and B's inputs hold registers across A.
#include "backend-passes/common/Rewritten.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// By now a divergent branch tests the result of an intrinsic that changes exec.
Value *uniformConditionOf(const BasicBlock &Block) {
  const Instruction *Branch = Block.getTerminator();
  Value *Condition;
  return match(Branch, m_Br(m_Value(Condition), m_BasicBlock(), m_BasicBlock())) &&
                 Branch->getMetadata("amdgpu.uniform") && !isa<ExtractValueInst>(Condition)
             ? Condition
             : nullptr;
}

bool holdsOnlyPhis(BasicBlock &Block) {
  return &*Block.getFirstNonPHIIt() == Block.getTerminator();
}

/// The phi that \p Flow branches on, if the block does nothing else.
PHINode *flagOf(BasicBlock &Flow) {
  auto *Flag = dyn_cast_or_null<PHINode>(uniformConditionOf(Flow));
  return Flag && Flag->getParent() == &Flow && holdsOnlyPhis(Flow) && !Flow.getUniqueSuccessor()
             ? Flag
             : nullptr;
}

bool isLeftByWholeWave(const BasicBlock *Block) {
  return Block->getSingleSuccessor() || uniformConditionOf(*Block);
}

/// A fork inside a fork sets the outer flag in a block of its own. Gives whether one was merged.
bool mergeInnerFlag(PHINode &Flag, const LoopInfo &Loops) {
  return any_of(Flag.incoming_values(), [&](Use &Set) {
    auto *Inner = dyn_cast<PHINode>(Set);
    BasicBlock *From = Flag.getIncomingBlock(Set);
    return Inner && Inner->getParent() == From && From->getSingleSuccessor() &&
           holdsOnlyPhis(*From) && !Loops.isLoopHeader(From) &&
           all_of(Inner->incoming_values(), IsaPred<ConstantInt>) &&
           all_of(Inner->blocks(), isLeftByWholeWave) &&
           TryToSimplifyUncondBranchFromEmptyBlock(From);
  });
}

bool followsFromSource(const PHINode &Flag) {
  return all_of(Flag.incoming_values(), IsaPred<ConstantInt>) &&
         !all_equal(Flag.incoming_values()) && all_of(Flag.blocks(), isLeftByWholeWave);
}

/// Otherwise a loop would gain an entry or an exit.
bool isInsideOneTurn(BasicBlock &Flow, const LoopInfo &Loops) {
  return !Loops.isLoopHeader(&Flow) && all_of(successors(&Flow), [&](const BasicBlock *Next) {
    return Loops.getLoopFor(Next) == Loops.getLoopFor(&Flow);
  });
}

void bypass(BasicBlock &Flow, PHINode &Flag) {
  std::array<SmallVector<BasicBlock *>, 2> Sources;
  for (auto [Set, From] : zip(Flag.incoming_values(), Flag.blocks()))
    Sources[cast<ConstantInt>(Set)->isZero()].push_back(From);
  std::array Sides = {SplitBlockPredecessors(&Flow, Sources[0], ""),
                      SplitBlockPredecessors(&Flow, Sources[1], "")};
  for (auto [Side, Next] : zip(Sides, successors(&Flow))) {
    Side->getTerminator()->setSuccessor(0, Next);
    Next->replacePhiUsesWith(&Flow, Side);
  }
  Flow.getTerminator()->eraseFromParent();
  for (PHINode &Phi : Flow.phis()) {
    SSAUpdater Updater;
    Updater.Initialize(Phi.getType(), "");
    for (BasicBlock *Side : Sides)
      Updater.AddAvailableValue(Side, Phi.getIncomingValueForBlock(Side));
    for (Use &U : make_early_inc_range(Phi.uses()))
      Updater.RewriteUse(U);
  }
  Flow.eraseFromParent();
}

/// LLVM spares a loop its comparison with 0 only if the exit comes next.
void putExitAfterLatch(const Loop &Around) {
  if (BasicBlock *Latch = Around.getLoopLatch(); Latch && uniformConditionOf(*Latch))
    if (BasicBlock *Exit = Around.getExitBlock(); Exit && Exit->getSinglePredecessor() == Latch)
      Exit->moveAfter(Latch);
}

} // namespace

void shortenUniformBranches(RuleContext &Context) {
  // Other functions have no trial, and keep stock's code.
  if (!isRewritten(Context.F))
    return;
  const LoopInfo Loops(Context.analysis<DominatorTreeAnalysis>());
  SmallVector<WeakVH> Flows;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
    if (isInsideOneTurn(*Block, Loops))
      Flows.emplace_back(Block);
  for (Value *Flow : Flows)
    if (PHINode *Flag = Flow ? flagOf(*cast<BasicBlock>(Flow)) : nullptr) {
      while (mergeInnerFlag(*Flag, Loops))
        Context.markChanged();
      if (followsFromSource(*Flag) &&
          Context.mayRewrite(*Flag->getParent()->getTerminator(),
                             "this branch is uniform, so its second side needs no test"))
        bypass(*Flag->getParent(), *Flag);
    }
  if (Context.hasChanged()) {
    const LoopInfo Shortened{DominatorTree(Context.F)};
    for (const Loop *Each : Shortened.getLoopsInPreorder())
      putExitAfterLatch(*Each);
  }
}

} // namespace wavefold
