// A branch around rare values parts an index from the access that uses it. Selection sees one block at a
// time, and would then keep both words of a widened index.
#include "backend-passes/common/Rewritten.h"
#include "lowering/RuleContext.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

void widenIndicesWhereUsed(RuleContext &Context) {
  if (!is_contained(rewritersOf(Context.F), Rule::BfloatRound))
    return;
  DenseMap<std::pair<Value *, BasicBlock *>, Instruction *> Copies;
  for (Instruction &I : instructions(Context.F)) {
    auto *Wide = isa<GetElementPtrInst>(I)
                     ? dyn_cast<ZExtInst>(I.getOperand(I.getNumOperands() - 1))
                     : nullptr;
    if (!Wide || Wide->getParent() == I.getParent() || !Wide->getSrcTy()->isIntegerTy(32))
      continue;
    Instruction *&Copy = Copies[{Wide, I.getParent()}];
    if (!Copy)
      Copy = IRBuilder<>(&I).Insert(Wide->clone());
    I.replaceUsesOfWith(Wide, Copy);
    Context.eraseIfUnused(Wide);
    Context.markChanged();
  }
}

} // namespace wavefold
