// A set of lanes.
#pragma once

#include "ids.hpp"
#include "traits.hpp"

namespace wavefold {

/// One bit for each lane of a wave. It takes 8 bytes on every target, and the bits past
/// wave_size() are always 0. It converts implicitly to 64-bit integers and to nothing narrower.
class lane_mask {
  using word = __UINT64_TYPE__;
  static constexpr word every_lane = ~word(0) >> (64 - wave_size());

public:
  WAVEFOLD_HOST_DEVICE constexpr lane_mask() : value(0) {}
  WAVEFOLD_HOST_DEVICE constexpr explicit lane_mask(word lanes) : value(lanes & every_lane) {}
  /// Every lane of the wave, active or not.
  static WAVEFOLD_HOST_DEVICE constexpr lane_mask full() { return lane_mask(every_lane); }

  WAVEFOLD_HOST_DEVICE constexpr word bits() const { return value; }
  /// Lanes 0 to 31.
  WAVEFOLD_HOST_DEVICE constexpr unsigned low() const { return static_cast<unsigned>(value); }
  /// Lanes 32 to 63; 0 on wave32.
  WAVEFOLD_HOST_DEVICE constexpr unsigned high() const {
    return static_cast<unsigned>(value >> 32);
  }

  WAVEFOLD_HOST_DEVICE constexpr unsigned count() const {
    return static_cast<unsigned>(wave_size() == 32 ? __builtin_popcount(low())
                                                   : __builtin_popcountll(value));
  }
  /// The lowest lane in the mask, or -1 if it is empty.
  WAVEFOLD_HOST_DEVICE constexpr int first() const {
    return wave_size() == 32 ? __builtin_ctzg(low(), -1) : __builtin_ctzg(value, -1);
  }
  /// The highest lane in the mask, or -1 if it is empty.
  WAVEFOLD_HOST_DEVICE constexpr int last() const {
    return wave_size() == 32 ? 31 - __builtin_clzg(low(), 32) : 63 - __builtin_clzg(value, 64);
  }
  /// `lane` must be below wave_size().
  WAVEFOLD_HOST_DEVICE constexpr bool test(unsigned lane) const {
    return (wave_size() == 32 ? low() >> lane & 1 : value >> lane & 1) != 0;
  }
  /// The mask less its lowest lane.
  WAVEFOLD_HOST_DEVICE constexpr lane_mask without_first() const {
    return lane_mask(value & (value - 1));
  }

  WAVEFOLD_HOST_DEVICE constexpr lane_mask operator~() const { return lane_mask(~value); }
  /// In both shifts, `n` must be below 64.
  template <class T> WAVEFOLD_HOST_DEVICE constexpr lane_mask operator<<(T n) const {
    return lane_mask(value << n);
  }
  template <class T> WAVEFOLD_HOST_DEVICE constexpr lane_mask operator>>(T n) const {
    return lane_mask(value >> n);
  }

  WAVEFOLD_HOST_DEVICE constexpr explicit operator bool() const { return value != 0; }
  WAVEFOLD_HOST_DEVICE constexpr explicit operator unsigned() const { return low(); }
  WAVEFOLD_HOST_DEVICE constexpr operator unsigned long long() const { return value; }
  /// This would lose lanes on wave64. Use bits(), or low() and high().
  template <class T, detail::enable_if<__is_integral(T) && sizeof(T) < 8> = 0>
  WAVEFOLD_HOST_DEVICE operator T() const = delete;

private:
  word value;
};

namespace detail {
template <class T, class U>
using mask_and_integer = enable_if<(__is_same(T, lane_mask) || __is_integral(T)) &&
                                   (__is_same(U, lane_mask) || __is_integral(U))>;

template <class T> WAVEFOLD_HOST_DEVICE constexpr __UINT64_TYPE__ bits_of(T operand) {
  return lane_mask(static_cast<__UINT64_TYPE__>(operand)).bits();
}

/// The integer that is as wide as a wave.
#if WAVEFOLD_WAVE_SIZE == 32
using wave_word = unsigned;
#else
using wave_word = __UINT64_TYPE__;
#endif
} // namespace detail

// Either operand may be an integer, which counts as lane_mask(integer).
#define WAVEFOLD_MASK_OPERATOR(result, op)                                                         \
  template <class T, class U, detail::mask_and_integer<T, U> = 0>                                  \
  WAVEFOLD_HOST_DEVICE constexpr result operator op(T a, U b) {                                    \
    return result(detail::bits_of(a) op detail::bits_of(b));                                       \
  }
WAVEFOLD_MASK_OPERATOR(lane_mask, &)
WAVEFOLD_MASK_OPERATOR(lane_mask, |)
WAVEFOLD_MASK_OPERATOR(lane_mask, ^)
WAVEFOLD_MASK_OPERATOR(bool, ==)
WAVEFOLD_MASK_OPERATOR(bool, !=)
#undef WAVEFOLD_MASK_OPERATOR

template <class T> WAVEFOLD_HOST_DEVICE lane_mask &operator&=(lane_mask &a, T b) {
  return a = a & b;
}
template <class T> WAVEFOLD_HOST_DEVICE lane_mask &operator|=(lane_mask &a, T b) {
  return a = a | b;
}
template <class T> WAVEFOLD_HOST_DEVICE lane_mask &operator^=(lane_mask &a, T b) {
  return a = a ^ b;
}

// The lanes whose id is equal to, less than, ... this lane's. Each differs in every lane, and
// holds inactive lanes like active ones.

WAVEFOLD_DEVICE lane_mask lanemask_eq() { return lane_mask(detail::wave_word(1) << lane_id()); }
WAVEFOLD_DEVICE lane_mask lanemask_ge() { return lane_mask(~detail::wave_word(0) << lane_id()); }
WAVEFOLD_DEVICE lane_mask lanemask_gt() { return lane_mask(~detail::wave_word(1) << lane_id()); }
WAVEFOLD_DEVICE lane_mask lanemask_lt() {
  return lane_mask((detail::wave_word(1) << lane_id()) - 1);
}
WAVEFOLD_DEVICE lane_mask lanemask_le() {
  return lane_mask((detail::wave_word(2) << lane_id()) - 1);
}

/// Whether this lane is in `mask`, which need not be uniform. Not uniform.
WAVEFOLD_DEVICE bool in_mask(lane_mask mask) { return mask.test(lane_id()); }

} // namespace wavefold
