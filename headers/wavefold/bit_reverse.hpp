// Mirroring bits. Each lane works alone, so a result is uniform if the arguments are.
#pragma once

#include "config.hpp"
#include "traits.hpp"

namespace wavefold {
namespace detail {
template <class T>
using reversible = enable_if<__is_integral(T) && !__is_same(T, bool) && sizeof(T) <= 8>;
} // namespace detail

/// All the bits of an integer of 8, 16, 32 or 64 bits, in the opposite order.
template <class T, detail::reversible<T> = 0>
WAVEFOLD_HOST_DEVICE constexpr T bit_reverse(T value) {
  return sizeof(T) == 1   ? T(__builtin_bitreverse8(static_cast<unsigned char>(value)))
         : sizeof(T) == 2 ? T(__builtin_bitreverse16(static_cast<unsigned short>(value)))
         : sizeof(T) == 4 ? T(__builtin_bitreverse32(static_cast<unsigned>(value)))
                          : T(__builtin_bitreverse64(static_cast<unsigned long long>(value)));
}

/// The low `n` bits in the opposite order, and zeros above them. `n` is from 0 to the width of T.
template <class T, detail::reversible<T> = 0>
WAVEFOLD_HOST_DEVICE constexpr T bit_reverse(T value, unsigned n) {
  using wide = unsigned long long;
  return sizeof(T) <= 4 ? T(wide(bit_reverse(static_cast<unsigned>(value))) >> (32 - n))
         : n == 0       ? T(0)
                        : T(bit_reverse(wide(value)) >> (64 - n));
}

} // namespace wavefold
