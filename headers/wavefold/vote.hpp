// Questions to the active lanes of a wave. Inactive lanes have no vote.
#pragma once

#include "broadcast.hpp"
#include "lane_mask.hpp"

namespace wavefold {
namespace detail {

template <class T> WAVEFOLD_DEVICE bool same_bits(const T &a, const T &b) {
  static_assert(__has_unique_object_representations(T) || __is_floating_point(T),
                "lanes compare bits, and this type may have padding; compare its members");
  words<T> left(a), right(b);
  bool same = true;
  for (unsigned i = 0; i < words<T>::count; ++i)
    same &= left.word[i] == right.word[i];
  return same;
}

} // namespace detail

/// The active lanes in which `predicate` holds. Uniform.
WAVEFOLD_DEVICE lane_mask ballot(bool predicate) {
#if WAVEFOLD_WAVE_SIZE == 32
  return lane_mask(__builtin_amdgcn_ballot_w32(predicate));
#else
  return lane_mask(__builtin_amdgcn_ballot_w64(predicate));
#endif
}

/// The lanes that execute this call. Uniform.
WAVEFOLD_DEVICE lane_mask active_mask() { return ballot(true); }

/// Whether `predicate` holds in some active lane. Uniform.
WAVEFOLD_DEVICE bool any(bool predicate) { return ballot(predicate).bits() != 0; }

/// Whether `predicate` holds in every active lane. Uniform.
WAVEFOLD_DEVICE bool all(bool predicate) { return !any(!predicate); }

/// Whether `value` has the same bits in every active lane. Uniform.
template <class T> WAVEFOLD_DEVICE bool all_equal(T value) {
  return all(detail::same_bits(value, broadcast_first(value)));
}

/// The active lanes whose `value` has the same bits as this lane's. Not uniform. It takes one
/// round for each distinct value.
template <class T> WAVEFOLD_DEVICE lane_mask match_any(T value) {
  // Every lane stays to the end: LLVM may move a ballot out of a loop that lanes leave one by one.
  lane_mask mine, left = active_mask();
  do {
    unsigned leader = static_cast<unsigned>(__builtin_ctzg(detail::wave_word(left.bits())));
    bool same = detail::same_bits(value, broadcast(value, leader));
    lane_mask group = ballot(same);
    mine = same ? group : mine;
    left ^= group;
  } while (left);
  return mine;
}

} // namespace wavefold
