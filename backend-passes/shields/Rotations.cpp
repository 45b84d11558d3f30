// The shield for a 64-bit rotation by 32. If only its high word is read, instruction selection ors that
// word with an undefined register. It makes no such mistake when it is told to swap two words.
#include "lowering/RuleContext.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

void swapWordsOfRotations(RuleContext &Context) {
  for (IntrinsicInst *Call : Context.callsOf({Intrinsic::fshl, Intrinsic::fshr})) {
    Value *Whole = Call->getArgOperand(0);
    if (!Whole->getType()->isIntegerTy(64) || Call->getArgOperand(1) != Whole ||
        !match(Call->getArgOperand(2), m_SpecificInt(32)))
      continue;
    IRBuilder<> Builder(Call);
    Value *Words = Builder.CreateBitCast(Whole, FixedVectorType::get(Builder.getInt32Ty(), 2));
    Context.mended(*Call);
    Context.replace(
        *Call, Builder.CreateBitCast(Builder.CreateShuffleVector(Words, {1, 0}), Whole->getType()));
  }
}

} // namespace wavefold
