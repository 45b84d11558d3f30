// The shield for a vote that leaves a loop. LLVM turns ballot(c) == 0 into !c for a
// uniform c, and takes that for uniform even after the loop, which lanes may leave in different turns.
//   ballot(c) == 0 --> !(ballot(c) != 0)
#include "backend-passes/common/Uniformity.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

static SmallVector<ICmpInst *> votesThatLeaveLoops(Function &F) {
  SmallVector<ICmpInst *> Votes;
  std::optional<CycleInfo> Cycles;
  for (Instruction &I : instructions(F)) {
    auto *Reader = dyn_cast<IntrinsicInst>(&I);
    auto *Vote = Reader && Reader->isConvergent() && Reader->arg_size() > 0
                     ? dyn_cast<ICmpInst>(Reader->getArgOperand(0))
                     : nullptr;
    if (!Vote || Vote->getPredicate() != CmpInst::ICMP_EQ || is_contained(Votes, Vote))
      continue;
    for (Value *Ballot : Vote->operand_values()) {
      if (!match(Ballot, m_Intrinsic<Intrinsic::amdgcn_ballot>()))
        continue;
      if (!Cycles)
        Cycles.emplace().compute(F);
      if (leavesLoop(Ballot, I, *Cycles)) {
        Votes.push_back(Vote);
        break;
      }
    }
  }
  return Votes;
}

void negateVotesThatLeaveLoops(RuleContext &Context) {
  for (ICmpInst *Vote : votesThatLeaveLoops(Context.F)) {
    // The optimiser's analyses would not follow a change here. The code generator folds votes again.
    if (Context.When == Stage::BeforeVoteFolding)
      return Context.markChanged();
    IRBuilder<> Builder(Vote);
    Context.mended(*Vote);
    Context.replace(
        *Vote, Builder.CreateNot(Builder.CreateICmpNE(Vote->getOperand(0), Vote->getOperand(1))));
  }
}

} // namespace wavefold
