// LLVM gives a kernel one exit as soon as any branch diverges, and then lays the two sides of the
// test of the launch out one after the other. The first would hold registers for the second, whose
// scalar loads the stores of the first would forbid. So each side gets its own exit back.
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxSteps = 10;

/// Two exits are right only behind a uniform branch, and other passes have been at the test.
bool dependsOnLaunchAlone(const Value *V, unsigned Steps = 0) {
  if (isa<Constant>(V) || match(V, m_CombineOr(m_Intrinsic<Intrinsic::amdgcn_implicitarg_ptr>(),
                                               m_Intrinsic<Intrinsic::amdgcn_dispatch_ptr>())))
    return true;
  return Steps < MaxSteps &&
         isa<ICmpInst, BinaryOperator, CastInst, ExtractElementInst, LoadInst, GetElementPtrInst>(
             V) &&
         all_of(
             cast<User>(V)->operand_values(),
             [&](const Value *Operand) { return dependsOnLaunchAlone(Operand, Steps + 1); });
}

bool onlyLeaves(const BasicBlock *Block) {
  return all_of(*Block, [](const Instruction &I) {
    return I.isTerminator() ? I.getNumSuccessors() <= 1
                            : match(&I, m_Intrinsic<Intrinsic::amdgcn_unreachable>());
  });
}

} // namespace

void separateExits(RuleContext &Context) {
  Function &F = Context.F;
  Instruction *Fork = F.getEntryBlock().getTerminator();
  if (!F.hasFnAttribute(ForkAttribute) || Fork->getNumSuccessors() != 2 ||
      !dependsOnLaunchAlone(Fork->getOperand(0)))
    return;
  SmallPtrSet<BasicBlock *, 32> Reached;
  for (BasicBlock *Block : depth_first(Fork->getSuccessor(1)))
    Reached.insert(Block);
  SmallVector<BasicBlock *> Own, Shared;
  for (BasicBlock *Block : depth_first(Fork->getSuccessor(0)))
    (Reached.contains(Block) ? Shared : Own).push_back(Block);
  if (Own.empty() || Shared.empty() || !all_of(Shared, onlyLeaves))
    return;

  ValueToValueMapTy Copies;
  for (BasicBlock *Block : Shared) {
    Own.push_back(CloneBasicBlock(Block, Copies, "", &F));
    Copies[Block] = Own.back();
  }
  for (BasicBlock *Block : Own)
    RemapInstruction(Block->getTerminator(), Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  Context.markChanged();
}

} // namespace wavefold
