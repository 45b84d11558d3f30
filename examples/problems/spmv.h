// The input, the launch and the host check of spmv.hip.
#pragma once

#include "random.h"

struct spmv_problem {
  static constexpr const char *name = "spmv";
  static constexpr unsigned block = 256, longest_row = 150;

  explicit spmv_problem(unsigned scale) : rows(61 * scale), y(rows) {
    random_source random;
    for (unsigned row = 0; row < rows; ++row)
      row_start.push_back(row_start.back() + random.word() % (longest_row + 1));
    column = random.words(row_start.back());
    for (uint32_t &index : column)
      index %= rows;
    value = random.floats(column.size());
    x = random.floats(rows);
  }

  template <class Launch> void solve(Launch launch, unsigned warp_size) {
    launch((rows * warp_size + block - 1) / block, block, y, row_start, column, value, x, rows);
  }

  bool is_solved() const {
    for (unsigned row = 0; row < rows; ++row) {
      float sum = 0;
      for (unsigned i = row_start[row]; i < row_start[row + 1]; ++i)
        sum += value[i] * x[column[i]];
      if (y[row] != sum)
        return false;
    }
    return true;
  }

  const unsigned rows;
  std::vector<uint32_t> row_start = {0}, column;
  std::vector<float> value, x, y;
};
