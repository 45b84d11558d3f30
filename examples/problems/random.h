// Inputs that are the same on every run and with every C++ library.
#pragma once

#include <cstdint>
#include <vector>

struct random_source {
  uint64_t state = 1;

  uint32_t word() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return static_cast<uint32_t>(state >> 32);
  }

  std::vector<uint32_t> words(size_t count) {
    std::vector<uint32_t> result(count);
    for (uint32_t &value : result)
      value = word();
    return result;
  }

  /// Multiples of 1/8 from -4 to 4, so that short sums of their products are exact in any order.
  std::vector<float> floats(size_t count) {
    std::vector<float> result(count);
    for (float &value : result)
      value = static_cast<float>(word() % 65) / 8 - 4;
    return result;
  }
};
