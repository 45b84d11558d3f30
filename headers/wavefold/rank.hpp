// Numbering the lanes of a set. No result is uniform.
#pragma once

#include "vote.hpp"

namespace wavefold {

/// `base` plus the number of lanes in `mask` below this one, whether they are active or not.
WAVEFOLD_DEVICE unsigned rank(lane_mask mask, unsigned base = 0) {
  unsigned below = __builtin_amdgcn_mbcnt_lo(mask.low(), base);
  return wave_size() == 32 ? below : __builtin_amdgcn_mbcnt_hi(mask.high(), below);
}

/// The number of active lanes below this one in which `predicate` holds.
WAVEFOLD_DEVICE unsigned rank(bool predicate = true) { return rank(ballot(predicate)); }

/// Like rank(), but this lane counts too.
WAVEFOLD_DEVICE unsigned inclusive_rank(lane_mask mask) { return rank(mask, in_mask(mask)); }
WAVEFOLD_DEVICE unsigned inclusive_rank(bool predicate = true) {
  return rank(ballot(predicate), predicate);
}

/// An integer could mean either. Write lane_mask(bits), or value != 0.
template <class T> WAVEFOLD_DEVICE unsigned rank(T) = delete;
template <class T> WAVEFOLD_DEVICE unsigned inclusive_rank(T) = delete;

/// True in the lowest active lane alone.
WAVEFOLD_DEVICE bool elect() { return rank() == 0; }

} // namespace wavefold
