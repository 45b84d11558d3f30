// Wave helpers in their old spellings.
#pragma once

#include <hip/hip_runtime.h>

constexpr int block_threads = 128;
constexpr int block_waves = block_threads / __AMDGCN_WAVEFRONT_SIZE;

__device__ inline unsigned lane() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}

__device__ inline unsigned lanes_below(unsigned long long mask) {
  return __builtin_amdgcn_mbcnt_hi(mask >> 32, __builtin_amdgcn_mbcnt_lo(mask, 0));
}
