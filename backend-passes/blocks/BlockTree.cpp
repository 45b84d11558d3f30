// block-tree: steps of `if (t < s) cell[t] = f(cell[t], cell[t + s])` between barriers --> the same
// terms, computed by the first wave in its registers.
#include "backend-passes/blocks/TreeWriter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Each tree has the function analysed anew.
constexpr unsigned MaxTrees = 24;
/// What one wave takes over from the others. A size that is not known needs code for each.
constexpr unsigned MaxColumnWords = 32, MaxColumnOperations = 400, MaxCellsOfAnySize = 256;

bool canDoAlone(const BlockTree &Tree, const TreeStep &Step, unsigned Lanes) {
  if (Step.extent() <= Lanes)
    return true;
  if (Step.Width % Lanes || Step.Distance % Lanes)
    return false;
  unsigned Words = 0, Columns = Step.extent() / Lanes;
  for (const TreeArray &Array : Tree.Arrays)
    Words += divideCeil(Array.Element->getPrimitiveSizeInBits().getFixedValue(), 32);
  return Step.Width == Lanes || (!Tree.KeepsRegisters && Columns * Words <= MaxColumnWords &&
                                 Columns * Tree.OperationsInStep <= MaxColumnOperations &&
                                 (!Tree.Count || Step.extent() <= MaxCellsOfAnySize));
}

/// Whether a smaller count just leaves out the first steps, as the test at run time assumes.
bool scalesWithCount(const BlockTree &Tree) {
  unsigned Width = Tree.Steps.front().Width;
  return isPowerOf2_32(Width) && Width <= Tree.FirstCount &&
         all_of(enumerate(Tree.Steps), [&](const auto &Each) {
           return Each.value().Width == Width >> Each.index() &&
                  Each.value().Distance == Each.value().Width;
         });
}

std::optional<TreePlan> planTree(const BlockTree &Tree, const Target &GPU) {
  // A count that is not known may be that of a block of 32, in a wave of 64.
  unsigned Lanes = Tree.Count ? 32 : GPU.bpermuteSpan();
  unsigned Count = Tree.Steps.size(), First = Count;
  while (First && canDoAlone(Tree, Tree.Steps[First - 1], Lanes))
    --First;
  unsigned InWave = First;
  while (InWave < Count && Tree.Steps[InWave].extent() > Lanes)
    ++InWave;
  // Without a step inside a wave, a small count leaves too few steps to pay for its tests.
  if (Count - First < 2 || (InWave == Count && (Tree.KeepsRegisters || Tree.Count)) ||
      (Tree.Count && !scalesWithCount(Tree)))
    return std::nullopt;
  return TreePlan{Lanes, std::min(Lanes, Tree.Steps[First].extent()), First, InWave,
                  std::min(InWave, Count - 1)};
}

StringRef obstacleTo(const BlockTree &Tree, const TreePlan &Plan, const RuleContext &Context,
                     const BlockFlow &Flow) {
  const BlockShape &Shape = Context.Shape;
  if (Shape.MayBePartial)
    return "blocks may be partial";
  if (Shape.Size[1] > 1 || Shape.Size[2] > 1)
    return "the block has several dimensions";
  if (Context.maxThreads() < std::max(Plan.Span, Tree.Count ? 0 : Tree.Steps.front().Width))
    return "the block has too few threads";
  if (!Flow.isRunByAll(*Tree.Barrier.Call->getParent()))
    return "some threads of the block may not get here";
  return "";
}

/// Where a tree starts: a loop's header, or the barrier before its first step.
using TreeStart = PointerUnion<BasicBlock *, IntrinsicInst *>;

std::unique_ptr<BlockTree> readTree(TreeStart Start, RuleContext &Context, const BlockFlow &Flow,
                                    StringRef &Refusal) {
  if (auto *Header = dyn_cast<BasicBlock *>(Start))
    return readRolledTree(Context, Flow, *Context.analysis<LoopAnalysis>().getLoopFor(Header),
                          Refusal);
  std::optional<BlockBarrier> Opening = BlockBarrier::around(*cast<IntrinsicInst *>(Start));
  return Opening ? readUnrolledTree(Context, Flow, *Opening, Refusal) : nullptr;
}

SmallVector<TreeStart> findTrees(RuleContext &Context) {
  const BlockFlow Flow(Context);
  const LoopInfo &Loops = Context.analysis<LoopAnalysis>();
  SmallVector<TreeStart> Found;
  SmallPtrSet<const void *, 32> Settled;
  auto Try = [&](TreeStart Start, const Instruction &Barrier) {
    StringRef Why;
    std::unique_ptr<BlockTree> Tree = readTree(Start, Context, Flow, Why);
    std::optional<TreePlan> Plan = Tree ? planTree(*Tree, Context.GPU) : std::nullopt;
    // The steps between waves stay as they are, and a later barrier starts the rest.
    if (Plan && Plan->FirstAlone && !Tree->Rolled)
      return;
    if (Tree) {
      Why = Plan ? obstacleTo(*Tree, *Plan, Context, Flow) : "its steps do not fit a wave";
      if (Why.empty() && Found.size() == MaxTrees)
        Why = "the kernel has too many trees";
      for (const Instruction *I : Tree->Code)
        if (Tree->Rolled || I != Tree->Closing.Call)
          Settled.insert(I);
    }
    if (!Why.empty())
      Context.missed(Barrier, "this tree stays in LDS: " + Why);
    else if (Tree)
      Found.push_back(Start);
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
    for (Instruction &I : *Block) {
      if (!isa<IntrinsicInst>(I) || !BlockBarrier::around(I) || I.hasMetadata(ColdTreeMetadata))
        continue;
      if (const Loop *Around = Loops.getLoopFor(Block);
          Around && Around->isInnermost() && Settled.insert(Around).second)
        Try(Around->getHeader(), I);
      if (!Settled.contains(&I))
        Try(cast<IntrinsicInst>(&I), I);
    }
  return Found;
}

} // namespace

void moveTreesToRegisters(RuleContext &Context) {
  if (!isKernel(Context.F) || Context.callsOf(Intrinsic::amdgcn_s_barrier).empty() ||
      Context.usesWholeWaveMode() || Context.mayWriteExec())
    return;
  // The last first, as what a tree must leave behind depends on the code after it.
  SmallVector<TreeStart> Starts = findTrees(Context);
  for (TreeStart Start : reverse(Starts)) {
    const BlockFlow Flow(Context);
    StringRef Ignored;
    std::unique_ptr<BlockTree> Tree = readTree(Start, Context, Flow, Ignored);
    std::optional<TreePlan> Plan = Tree ? planTree(*Tree, Context.GPU) : std::nullopt;
    if (!Plan || (Plan->FirstAlone && !Tree->Rolled) ||
        !obstacleTo(*Tree, *Plan, Context, Flow).empty() ||
        !Context.mayRewrite(*Tree->Barrier.Call,
                            "the first wave does the last steps of this tree, without barriers"))
      continue;
    writeTree(Context, *Tree, *Plan, Aftermath(*Tree, Context, Flow, Plan->Span));
    Context.forgetAnalyses();
  }
}

} // namespace wavefold
