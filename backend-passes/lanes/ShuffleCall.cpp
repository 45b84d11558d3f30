#include "backend-passes/lanes/ShuffleCall.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace wavefold {

SmallVector<ShuffleCall *> shufflesOf(Function &F, bool WithFallbacks) {
  SmallVector<ShuffleCall *> Shuffles;
  for (Instruction &I : instructions(F))
    if (auto *Shuffle = dyn_cast<ShuffleCall>(&I);
        Shuffle && (WithFallbacks || !I.hasMetadata(FallbackMetadata)))
      Shuffles.push_back(Shuffle);
  return Shuffles;
}

} // namespace wavefold
