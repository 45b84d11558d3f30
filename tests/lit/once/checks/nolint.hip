// RUN: %clang %verify %plugin %s
#include "wave-names.h"

#define COUNT(p) __popc(__ballot(p)) // NOLINT

KERNEL kernel(u32 *out) {
  out[0] = __ballot(1); // NOLINT
  out[1] = __ballot(1); // NOLINT(other, wavefold-narrow-mask): lanes 0 to 31 alone are active
  // NOLINTNEXTLINE(wavefold-*)
  out[2] = __ballot(1);
  out[3] = __ballot(1); // expected-warning {{cut}}
  // NOLINTBEGIN
  out[4] = __ballot(1);
  // NOLINTEND
  out[5] = __ballot(1); // NOLINT(wavefold-lane-shift) expected-warning {{cut}}
  out[6] = COUNT(1);
}
