// Recognises the lane id in IR.
#pragma once

#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

namespace wavefold {

/// Whether \p V counts all lanes below this one, from 0. mbcnt.lo alone stops at 32 on wave64.
inline bool isMbcntLaneId(llvm::Value *V, unsigned WaveSize) {
  using namespace llvm::PatternMatch;
  auto Low = m_Intrinsic<llvm::Intrinsic::amdgcn_mbcnt_lo>(m_AllOnes(), m_ZeroInt());
  return match(V, m_Intrinsic<llvm::Intrinsic::amdgcn_mbcnt_hi>(m_AllOnes(), Low)) ||
         (WaveSize == 32 && match(V, Low));
}

} // namespace wavefold
