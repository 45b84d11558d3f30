// The input, the launch and the host check of dequantize.hip.
#pragma once

#include "random.h"

struct dequantize_problem {
  static constexpr const char *name = "dequantize";
  static constexpr unsigned block = 256, weights_per_word = 8, words_per_scale = 4;

  explicit dequantize_problem(unsigned scale)
      : words(1000 * scale), packed(random_source().words(words)),
        scales(random_source().floats(words / words_per_scale)),
        out(size_t(words) * weights_per_word) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch((words + block - 1) / block, block, out, packed, scales, levels, words);
  }

  bool is_solved() const {
    for (size_t i = 0; i < out.size(); ++i) {
      size_t word = i / weights_per_word;
      unsigned code = packed[word] >> i % weights_per_word * 4 & 15;
      if (out[i] != scales[word / words_per_scale] * static_cast<float>(levels[code]))
        return false;
    }
    return true;
  }

  const unsigned words;
  const std::vector<uint32_t> packed;
  const std::vector<float> scales;
  /// What each code stands for. The levels are closer near zero, where most weights are.
  const std::vector<int8_t> levels = {-120, -92, -68, -48, -32, -20, -10, -3,
                                      0,    4,   12,  24,  40,  62,  90,  125};
  std::vector<float> out;
};
