// The intrinsics through which HIP shuffles: ds_bpermute, and from LLVM 22 wave.shuffle.
#pragma once

#include "lowering/Compat.h"
#include "lowering/RuleContext.h"

namespace wavefold {

/// On a shuffle in the code for partial waves, which only `shuffle` may rewrite.
inline constexpr llvm::StringLiteral FallbackMetadata = "wavefold.fallback";
/// On a shuffle that reduce wrote for full waves. The remark of that rule covers it.
inline constexpr llvm::StringLiteral ReductionMetadata = "wavefold.reduction";

struct ShuffleCall : llvm::IntrinsicInst {
  bool isBpermute() const { return getIntrinsicID() == llvm::Intrinsic::amdgcn_ds_bpermute; }
  llvm::Value *word() const { return getArgOperand(isBpermute()); }
  void setWord(llvm::Value *Word) { setArgOperand(isBpermute(), Word); }
  /// It names the source lane, in bytes for ds_bpermute.
  llvm::Value *address() const { return getArgOperand(!isBpermute()); }
  /// How many neighbouring lanes it can reach.
  unsigned span(const Target &GPU) const {
    return isBpermute() ? GPU.bpermuteSpan() : GPU.waveSize();
  }

  static bool classof(const llvm::Value *V) {
    const auto *Call = llvm::dyn_cast<llvm::IntrinsicInst>(V);
    return Call &&
           (Call->getIntrinsicID() == llvm::Intrinsic::amdgcn_ds_bpermute ||
            compat::isWaveShuffle(Call->getIntrinsicID())) &&
           Call->getType()->getPrimitiveSizeInBits() == 32;
  }
};

/// In the order of the function's blocks.
llvm::SmallVector<ShuffleCall *> shufflesOf(llvm::Function &F, bool WithFallbacks = false);

} // namespace wavefold
