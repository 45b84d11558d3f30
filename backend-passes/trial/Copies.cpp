#include "backend-passes/trial/Copies.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace wavefold {

bool canMoveBody(const Function &F) {
  return none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
}

/// Some of LLVM's passes depend on the order of a value's uses.
static void orderUsesAlike(const Value &Old, ValueToValueMapTy &Copies) {
  if (!Old.hasNUsesOrMore(2))
    return;
  SmallDenseMap<const Use *, unsigned, 16> Places;
  for (const Use &U : Old.uses())
    if (Value *New = Copies.lookup(U.getUser()))
      Places.try_emplace(&cast<User>(New)->getOperandUse(U.getOperandNo()), Places.size());
  Copies[&Old]->sortUseList(
      [&](const Use &A, const Use &B) { return Places.lookup(&A) < Places.lookup(&B); });
}

void appendBody(const Function &From, Function &To) {
  ValueToValueMapTy Copies;
  for (auto [Old, New] : zip(From.args(), To.args()))
    Copies[&Old] = &New;
  SmallVector<BasicBlock *> Blocks;
  for (const BasicBlock &Block : From) {
    Blocks.push_back(CloneBasicBlock(&Block, Copies, "", &To));
    Copies[&Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Copies);
  // These ids tie a store to its debug records, which must lie in the same function.
  DenseMap<DIAssignID *, DIAssignID *> Assignments;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      at::remapAssignID(Assignments, I);
  for (const Argument &Each : From.args())
    orderUsesAlike(Each, Copies);
  for (const BasicBlock &Block : From) {
    orderUsesAlike(Block, Copies);
    for (const Instruction &I : Block)
      orderUsesAlike(I, Copies);
  }
}

/// No two functions may share their debug information.
static void copyMetadata(const Function &From, Function &To) {
  DISubprogram *Own = To.getSubprogram();
  To.clearMetadata();
  To.copyMetadata(&From, /*Offset=*/0);
  To.setSubprogram(Own);
}

Copy::Copy(Function &Original, FunctionAnalysisManager &Analyses)
    : F(*Function::Create(Original.getFunctionType(), GlobalValue::ExternalLinkage,
                          Original.getAddressSpace(), "", Original.getParent())),
      Analyses(Analyses) {
  F.copyAttributesFrom(&Original);
  copyMetadata(Original, F);
  appendBody(Original, F);
}

Copy::~Copy() {
  Analyses.clear(F, F.getName());
  F.eraseFromParent();
}

void Copy::replace(Function &Original) {
  Analyses.invalidate(Original, PreservedAnalyses::none());
  for (BasicBlock &Block : Original)
    Block.dropAllReferences();
  Original.erase(Original.begin(), Original.end());
  Original.splice(Original.end(), &F);
  for (auto [Old, New] : zip(F.args(), Original.args())) {
    // Each use goes to the front of its new list.
    Old.reverseUseList();
    Old.replaceAllUsesWith(&New);
  }
  Original.setAttributes(F.getAttributes());
  copyMetadata(F, Original);
  assert(!verifyFunction(Original, &errs()) && "the copy does not make a valid function");
}

} // namespace wavefold
