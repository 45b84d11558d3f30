// The input, the launch and the host check of quantized_dot.hip.
#pragma once

#include "random.h"

struct quantized_dot_problem {
  static constexpr const char *name = "quantized_dot";
  static constexpr unsigned block = 256, columns = 32, weights_per_block = 8;

  explicit quantized_dot_problem(unsigned scale)
      : rows(250 * scale), blocks(random_source().words(size_t(2) * rows * columns)),
        values(random_source{2}.words(size_t(2) * columns)), out(rows) {}

  template <class Launch> void solve(Launch launch, unsigned /*warp_size*/) {
    launch((rows + block - 1) / block, block, out, blocks, values, rows, columns);
  }

  /// The first word of a block has the low four bits of each code. The bytes of the second hold the
  /// fifth bits, the signs and a scale. A weight is its code less 8, with its sign.
  static int weight(uint32_t nibbles, uint32_t rest, unsigned i) {
    int code = static_cast<int>((nibbles >> (i % 4 * 8 + i / 4 * 4) & 15) | (rest >> i & 1) << 4);
    return (rest >> (8 + i) & 1 ? 8 - code : code - 8) * static_cast<int8_t>(rest >> 16);
  }

  bool is_solved() const {
    for (size_t row = 0; row < rows; ++row) {
      int total = 0;
      for (size_t column = 0; column < columns; ++column) {
        const uint32_t *words = &blocks[2 * (column * rows + row)];
        for (unsigned i = 0; i < weights_per_block; ++i)
          total += weight(words[0], words[1], i) *
                   static_cast<int8_t>(values[2 * column + i / 4] >> i % 4 * 8);
      }
      if (out[row] != total)
        return false;
    }
    return true;
  }

  const unsigned rows;
  const std::vector<uint32_t> blocks, values;
  std::vector<int> out;
};
