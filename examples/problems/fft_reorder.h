// The input, the launch and the host check of fft_reorder.hip.
#pragma once

#include "random.h"

struct fft_reorder_problem {
  static constexpr const char *name = "fft_reorder";
  static constexpr unsigned block = 256, bits = 10, points = 1u << bits;

  explicit fft_reorder_problem(unsigned scale)
      : size(4 * scale * points), in(random_source().floats(size_t(size) * 2)), out(in.size()) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch(size / block, block, out, in, bits, size);
  }

  bool is_solved() const {
    // The order for 2n points is twice that for n, then twice that plus one.
    std::vector<size_t> order = {0};
    for (size_t n = 1; n < points; n *= 2)
      for (size_t i = 0; i < n; ++i)
        order.push_back((order[i] *= 2) + 1);
    for (size_t i = 0; i < size; ++i) {
      size_t source = i - i % points + order[i % points];
      if (out[2 * i] != in[2 * source] || out[2 * i + 1] != in[2 * source + 1])
        return false;
    }
    return true;
  }

  const unsigned size;
  /// Real and imaginary parts in turn.
  const std::vector<float> in;
  std::vector<float> out;
};
