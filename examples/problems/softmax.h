// The input, the launch and the host check of softmax.hip.
#pragma once

#include "random.h"

#include <cmath>

struct softmax_problem {
  static constexpr const char *name = "softmax";
  static constexpr unsigned block = 256, columns = 1000;

  explicit softmax_problem(unsigned scale)
      : rows(4 * scale), in(random_source().floats(size_t(rows) * columns)), out(in.size()) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch(rows, block, out, in, columns);
  }

  bool is_solved() const {
    for (size_t start = 0; start < in.size(); start += columns) {
      double sum = 0;
      for (size_t i = start; i < start + columns; ++i)
        sum += std::exp(in[i]);
      for (size_t i = start; i < start + columns; ++i)
        if (!(std::abs(out[i] * sum / std::exp(in[i]) - 1) < 1e-5))
          return false;
    }
    return true;
  }

  const unsigned rows;
  const std::vector<float> in;
  std::vector<float> out;
};
