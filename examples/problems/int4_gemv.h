// The input, the launch and the host check of int4_gemv.hip.
#pragma once

#include "random.h"

struct int4_gemv_problem {
  static constexpr const char *name = "int4_gemv";
  static constexpr unsigned block = 256, words = 32, codes_per_word = 8;

  explicit int4_gemv_problem(unsigned scale)
      : rows(250 * scale), codes(random_source().words(size_t(rows) * words)), out(rows) {
    // Any sign, an exponent from 0 to 1, and two bits of mantissa: no sum of theirs is rounded.
    for (uint32_t bits : random_source{2}.words(size_t(words) * codes_per_word))
      values.push_back(static_cast<uint16_t>((bits & 0x8300) | (bits & 1 ? 0x4000 : 0x3c00)));
  }

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch((rows + block - 1) / block, block, out, codes, values, rows, words);
  }

  static float real(uint16_t half) {
    float size = (1 + static_cast<float>(half & 0x3ff) / 1024) * (half & 0x4000 ? 2.f : 1.f);
    return half & 0x8000 ? -size : size;
  }

  bool is_solved() const {
    for (size_t row = 0; row < rows; ++row) {
      float total = 0;
      for (size_t i = 0; i < values.size(); ++i) {
        unsigned code = codes[i / codes_per_word * rows + row] >> i % codes_per_word * 4 & 15;
        total += (static_cast<float>(code) - 8) * real(values[i]);
      }
      if (out[row] != total)
        return false;
    }
    return true;
  }

  const unsigned rows;
  const std::vector<uint32_t> codes;
  /// The bits of halves.
  std::vector<uint16_t> values;
  std::vector<float> out;
};
