// wave-id: llvm.amdgcn.wave.id --> readfirstlane(x + X * (y + Y * z)) >> log2(W).
// Every lane of a wave gives the same quotient, so it does not matter which ones are active.
#include "lowering/Compat.h"
#include "lowering/WaveBuilder.h"

using namespace llvm;

namespace wavefold {

static Value *computeWaveId(const RuleContext &Context) {
  WaveBuilder Builder(Context, WaveBuilder::startOf(Context.F));
  Value *Flat = nullptr;
  for (unsigned Dimension : {2, 1, 0}) {
    if (Context.Shape.Size[Dimension] == 1)
      continue;
    Value *Id = Builder.workItemId(Dimension);
    Flat = Flat ? Builder.CreateNUWAdd(Builder.CreateNUWMul(Flat, Builder.blockSize(Dimension)), Id)
                : Id;
  }
  return Builder.CreateLShr(Builder.readFirstLane(Flat), Context.GPU.waveSizeLog2());
}

void lowerWaveId(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Calls = Context.callsOf(Intrinsic::amdgcn_wave_id);
  if (Calls.empty())
    return;
  bool IsZero = Context.maxThreads() <= Context.GPU.waveSize();
  // Only HSA says where the block's size is.
  if (!IsZero && (Context.GPU.hasWaveIdRegister() ||
                  compat::tripleOf(*Context.F.getParent()).getOS() != Triple::AMDHSA))
    return;
  Value *Id = IsZero ? ConstantInt::get(Calls.front()->getType(), 0) : computeWaveId(Context);
  for (IntrinsicInst *Call : Calls) {
    Context.rewritten(*Call, IsZero ? "the block fits one wave, so the wave id is 0"
                                    : "computing the wave id from the work-item ids");
    Context.replace(*Call, Id);
  }
}

} // namespace wavefold
