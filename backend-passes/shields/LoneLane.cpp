// The part of lane-shield for blocks of one thread. LLVM takes every value there for uniform, and
// then branches on a lane mask as if all its bits were equal.
//   inverse_ballot(mask) --> bit 0 of mask
#include "backend-passes/Faults.h"
#include "backend-passes/shields/Shields.h"
#include "lowering/RuleContext.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace wavefold {

void readMasksInLoneLane(RuleContext &Context) {
  std::optional<BlockShape> Required = BlockShape::required(Context.F);
  if (!hasFault(Fault::LoneLane) ||
      (launchBound(Context.F) != 1 && (!Required || Required->threads() != 1)))
    return;
  for (IntrinsicInst *Bit : Context.callsOf(Intrinsic::amdgcn_inverse_ballot)) {
    Context.rewritten(*Bit, "read the bit of the block's only lane from this mask");
    Context.replace(*Bit, IRBuilder<>(Bit).CreateTrunc(Bit->getArgOperand(0), Bit->getType()));
  }
}

} // namespace wavefold
