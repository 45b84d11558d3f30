// Passing values between the lanes of a wave.
#pragma once

#include "config.hpp"

namespace wavefold {
namespace detail {

/// An object as the registers that hold it.
template <class T> struct words {
  static_assert(__is_trivially_copyable(T), "only a trivially copyable type can cross lanes");
  static constexpr unsigned count = (sizeof(T) + 3) / 4;

  WAVEFOLD_DEVICE explicit words(const T &object) : word() {
    __builtin_memcpy(word, __builtin_addressof(object), sizeof(T));
  }
  WAVEFOLD_DEVICE void store(T &object) const {
    __builtin_memcpy(static_cast<void *>(__builtin_addressof(object)), word, sizeof(T));
  }

  int word[count];
};

} // namespace detail

/// `value` as the lowest active lane has it. Uniform.
template <class T> WAVEFOLD_DEVICE T broadcast_first(T value) {
  detail::words<T> parts(value);
  for (int &word : parts.word)
    word = __builtin_amdgcn_readfirstlane(word);
  parts.store(value);
  return value;
}

/// `value` as `lane` has it. `lane` must be uniform and below wave_size(). Uniform; unspecified
/// if that lane is inactive.
template <class T> WAVEFOLD_DEVICE T broadcast(T value, unsigned lane) {
  detail::words<T> parts(value);
  for (int &word : parts.word)
    word = __builtin_amdgcn_readlane(word, static_cast<int>(lane));
  parts.store(value);
  return value;
}

/// After it, each active lane sees what the others wrote to memory before it. It waits for no
/// inactive lane and no other wave.
WAVEFOLD_DEVICE void wave_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

} // namespace wavefold
