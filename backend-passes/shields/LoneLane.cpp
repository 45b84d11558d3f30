// The shield for blocks of one thread. LLVM takes every value there for uniform, and
// then branches on a lane mask as if all its bits were equal.
//   inverse_ballot(mask) --> bit 0 of mask
#include "lowering/RuleContext.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace wavefold {

void readMasksInLoneLane(RuleContext &Context) {
  std::optional<BlockShape> Required = BlockShape::required(Context.F);
  if (launchBound(Context.F) != 1 && (!Required || Required->threads() != 1))
    return;
  for (IntrinsicInst *Bit : Context.callsOf(Intrinsic::amdgcn_inverse_ballot)) {
    Context.mended(*Bit);
    Context.replace(*Bit, IRBuilder<>(Bit).CreateTrunc(Bit->getArgOperand(0), Bit->getType()));
  }
}

} // namespace wavefold
