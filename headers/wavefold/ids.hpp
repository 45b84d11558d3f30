// Where a thread is in its wave and its block. Threads fill waves in the order of flat_thread_id().
#pragma once

#include "config.hpp"

namespace wavefold {
namespace detail {

// block_size() is the true size of this block, which in a partial block is less than the launch's.
#if defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__)
extern "C" __attribute__((device, const)) __SIZE_TYPE__ __ockl_get_local_size(unsigned);

// The call behind blockDim, so that both fold alike.
WAVEFOLD_DEVICE unsigned block_size(unsigned dimension) {
  return static_cast<unsigned>(__ockl_get_local_size(dimension));
}
#else
WAVEFOLD_DEVICE unsigned block_size(unsigned dimension) {
  const unsigned whole[] = {__builtin_amdgcn_workgroup_size_x(),
                            __builtin_amdgcn_workgroup_size_y(),
                            __builtin_amdgcn_workgroup_size_z()};
  const unsigned grid[] = {__builtin_amdgcn_grid_size_x(), __builtin_amdgcn_grid_size_y(),
                           __builtin_amdgcn_grid_size_z()};
  const unsigned block[] = {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                            __builtin_amdgcn_workgroup_id_z()};
  unsigned left = grid[dimension] - block[dimension] * whole[dimension];
  return left < whole[dimension] ? left : whole[dimension];
}
#endif

} // namespace detail

/// The number of lanes in a wave: 32 or 64. A constant; 64 in the host pass.
WAVEFOLD_HOST_DEVICE constexpr unsigned wave_size() { return WAVEFOLD_WAVE_SIZE; }

/// This thread's position in its wave, below wave_size(). Inactive lanes keep their numbers.
WAVEFOLD_DEVICE unsigned lane_id() {
#if WAVEFOLD_WAVE_SIZE == 32
  return __builtin_amdgcn_mbcnt_lo(~0u, 0);
#else
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
#endif
}

/// This thread's position in its block: x + X * (y + Y * z). Differs in every lane.
WAVEFOLD_DEVICE unsigned flat_thread_id() {
  unsigned row =
      __builtin_amdgcn_workitem_id_y() + detail::block_size(1) * __builtin_amdgcn_workitem_id_z();
  return __builtin_amdgcn_workitem_id_x() + detail::block_size(0) * row;
}

/// This wave's position in its block. Uniform, whichever lanes are active.
WAVEFOLD_DEVICE unsigned wave_id() {
#if WAVEFOLD_LOWERS_WAVE_ID
  return __builtin_amdgcn_wave_id();
#else
  int first = __builtin_amdgcn_readfirstlane(static_cast<int>(flat_thread_id()));
  return static_cast<unsigned>(first) / wave_size();
#endif
}

/// The number of waves in this block, a partial one included. Uniform.
WAVEFOLD_DEVICE unsigned wave_count() {
  unsigned threads = detail::block_size(0) * detail::block_size(1) * detail::block_size(2);
  return (threads + wave_size() - 1) / wave_size();
}

} // namespace wavefold
