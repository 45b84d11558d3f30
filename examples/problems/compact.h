// The input, the launch and the host check of compact.hip.
#pragma once

#include "random.h"

#include <algorithm>

struct compact_problem {
  static constexpr const char *name = "compact";
  static constexpr unsigned block = 256, limit = 0x60000000;

  explicit compact_problem(unsigned scale)
      : size(4001 * scale), in(random_source().words(size)), out(size) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    kept = {0};
    launch((size + block - 1) / block, block, out, kept, in, size, limit);
  }

  // Warps claim their places in any order.
  bool is_solved() const {
    std::vector<uint32_t> expected;
    for (uint32_t value : in)
      if (value < limit)
        expected.push_back(value);
    if (kept[0] != expected.size())
      return false;
    std::vector<uint32_t> found(out.begin(), out.begin() + kept[0]);
    std::sort(expected.begin(), expected.end());
    std::sort(found.begin(), found.end());
    return found == expected;
  }

  const unsigned size;
  const std::vector<uint32_t> in;
  std::vector<uint32_t> out, kept;
};
