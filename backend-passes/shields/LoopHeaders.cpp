// The shield for a loop that starts with a test. If some lanes come round with the
// answer known, SimplifyCFG lets them jump past the test. That makes an inner loop, in which they
// shuffle and vote without the others. It does not do so past a convergent call.
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// On a test that has had its remark. SimplifyCFG runs many times.
constexpr StringLiteral RemarkedMetadata = "wavefold.kept";

bool hasConvergentCall(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && Call->isConvergent();
  });
}

/// The branch that \p Header starts with, unless a convergent call protects it already.
Instruction *openingTest(BasicBlock *Header) {
  BasicBlock *Block = Header;
  while (!hasConvergentCall(Block)) {
    if (match(Block->getTerminator(), m_Br(m_Value(), m_BasicBlock(), m_BasicBlock())))
      return Block->getTerminator();
    Block = Block->getSingleSuccessor();
    if (!Block || Block == Header || !Block->getSinglePredecessor())
      break;
  }
  return nullptr;
}

/// Whether the loop ends with the same test, so that one of its sides comes round at once.
bool isRepeatedAtEnd(const Instruction &Test, const Loop &L) {
  SmallSetVector<BasicBlock *, 8> Last;
  Last.insert(L.getHeader());
  for (unsigned Next = 0; Next < Last.size(); ++Next)
    for (BasicBlock *From : predecessors(Last[Next])) {
      Instruction *Branch = From->getTerminator();
      if (L.contains(From) && From->getSingleSuccessor())
        Last.insert(From);
      else if (L.contains(From) && Branch != &Test && Branch->getOperand(0) == Test.getOperand(0))
        return true;
    }
  return false;
}

/// Whether it tests a flag that some paths, but not all, set to a constant that stays in the loop.
bool testsFlagOfSomePaths(const Instruction &Test, const Loop &L) {
  auto *Flag = dyn_cast<PHINode>(Test.getOperand(0));
  if (!Flag || Flag->getParent() != L.getHeader())
    return false;
  SmallSetVector<Value *, 8> Values;
  for (auto [Incoming, From] : zip(Flag->incoming_values(), Flag->blocks()))
    if (L.contains(From))
      Values.insert(Incoming);
  unsigned Outcomes = 0;
  bool SkipsTest = false;
  for (unsigned Next = 0; Next < Values.size(); ++Next) {
    auto *Join = dyn_cast<PHINode>(Values[Next]);
    if (Join && Join != Flag && L.contains(Join)) {
      Values.insert(Join->value_op_begin(), Join->value_op_end());
      continue;
    }
    auto *Known = dyn_cast<ConstantInt>(Values[Next]);
    bool Stays = !Known || L.contains(Test.getSuccessor(Known->isZero()));
    Outcomes += Stays;
    SkipsTest |= Known && Stays;
  }
  return SkipsTest && Outcomes > 1;
}

} // namespace

void markLoopHeaders(RuleContext &Context) {
  Function &F = Context.F;
  // No other pass sees the marks, so they cost nothing.
  if (Context.When == Stage::AfterSimplifyCFG) {
    for (IntrinsicInst *Mark : Context.callsOf(Intrinsic::donothing))
      if (Mark->isConvergent()) {
        Mark->eraseFromParent();
        Context.markChanged();
      }
    return;
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  // Most loops test a comparison of their own, and need no closer look.
  if (none_of(make_second_range(BackEdges), [](const BasicBlock *Header) {
        const Instruction *Test = openingTest(const_cast<BasicBlock *>(Header));
        return Test && (isa<PHINode>(Test->getOperand(0)) || !Test->getOperand(0)->hasOneUse());
      }))
    return;
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    Instruction *Test = openingTest(L->getHeader());
    if (!Test || !(isRepeatedAtEnd(*Test, *L) || testsFlagOfSomePaths(*Test, *L)) ||
        none_of(L->blocks(), hasConvergentCall))
      continue;
    IRBuilder<> Builder(Test);
    compat::createIntrinsicCall(Builder, Builder.getVoidTy(), Intrinsic::donothing)
        ->setConvergent();
    Context.markChanged();
    if (!Test->hasMetadata(RemarkedMetadata))
      Context.mended(*Test);
    Test->setMetadata(RemarkedMetadata, MDNode::get(F.getContext(), {}));
  }
}

} // namespace wavefold
