// The header needs no standard library and no plugin, and compiles for the host and for each GPU.
// DEFINE: %{flags} = -I%root/headers -fsyntax-only -Wall -Wextra -Wconversion -Wshadow \
// DEFINE:   -Wold-style-cast -pedantic -Werror -nostdinc %s
// DEFINE: %{hip} = -x hip --offload-arch=gfx90a --offload-arch=gfx1100 -nogpuinc -nogpulib
// RUN: %clang %{hip} -I%root/headers -fsyntax-only -Xclang -verify -DMISUSE %s \
// RUN:   -Xclang -verify-ignore-unexpected=note
// RUN: %clang %{hip} -std=c++11 %{flags}
// RUN: %clang %{hip} -std=c++20 %{flags}
// RUN: %clang -x c++ %{flags}
// RUN: not grep -rwE 'asm|__asm__' %root/headers --include=*.hpp
#include <wavefold/wave.hpp>

#ifdef __HIP__
using wavefold::bit_reverse;
using wavefold::lane_mask;

static_assert(sizeof(lane_mask) == 8 && __is_trivially_copyable(lane_mask), "");
static_assert(lane_mask::full().count() == wavefold::wave_size() && ~lane_mask() == -1, "");
static_assert(lane_mask(12).first() == 2 && lane_mask(12).last() == 3, "");
static_assert(lane_mask().first() == -1 && lane_mask().last() == -1, "");
static_assert(((lane_mask(12) >> 2) & 1) != 0 && (5u | lane_mask(2)) == lane_mask(7), "");
static_assert(bit_reverse(1u) == 1u << 31 && bit_reverse(13, 3) == 5 && !bit_reverse(1LL, 0), "");
#ifndef __HIP_DEVICE_COMPILE__
static_assert(wavefold::wave_size() == 64, "");
#endif

struct Padded {
  char c;
  int i;
};

__attribute__((device)) void conversions(lane_mask mask, unsigned long long *wide) {
  wide[0] = mask;
  wide[1] = wavefold::match_any(1.5f) & wavefold::ballot(wavefold::all_equal(wide));
  wide[2] = mask && wavefold::broadcast(Padded(), 1).c ? static_cast<unsigned>(mask) : 0;
#ifdef MISUSE
  unsigned narrow = mask;        // expected-error {{deleted}}
  __builtin_popcount(mask);      // expected-error {{deleted}}
  wavefold::rank(*wide);         // expected-error {{deleted}}
  wavefold::all_equal(Padded()); // expected-error@*:* {{may have padding}}
#endif
}
#endif
