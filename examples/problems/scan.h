// The input, the launch and the host check of scan.hip.
#pragma once

#include "random.h"

struct scan_problem {
  static constexpr const char *name = "scan";
  static constexpr unsigned block = 256, columns = 1000;

  explicit scan_problem(unsigned scale)
      : rows(4 * scale), in(random_source().words(size_t(rows) * columns)), out(in.size()) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch(rows, block, out, in, columns);
  }

  bool is_solved() const {
    for (size_t i = 0; i < in.size(); ++i)
      if (out[i] != in[i] + (i % columns ? out[i - 1] : 0))
        return false;
    return true;
  }

  const unsigned rows;
  const std::vector<uint32_t> in;
  std::vector<uint32_t> out;
};
