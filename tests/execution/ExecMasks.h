// Inputs for kernels of one wave that start with `if (!in[64 + lane]) return;`.
#pragma once

#include "tests/support/Program.h"

#include <random>

namespace wavefold::test {

/// The full mask, and random ones with half and with three quarters of the lanes.
inline std::array<uint64_t, 3> execMasks(unsigned WaveSize, unsigned Seed) {
  std::mt19937_64 Random(Seed);
  uint64_t All = ~uint64_t(0) >> (64 - WaveSize), Half = Random() & All;
  return {All, Half, (~Half | Random()) & All};
}

/// 64 random words, then each lane's bit of the mask.
inline Words valuesAndFlags(uint64_t Exec) {
  Words In = randomWords(64, Exec);
  for (unsigned Lane = 0; Lane < 64; ++Lane)
    In.push_back(Exec >> Lane & 1);
  return In;
}

inline std::vector<unsigned> activeLanes(uint64_t Exec) {
  std::vector<unsigned> Lanes;
  for (; Exec; Exec &= Exec - 1)
    Lanes.push_back(llvm::countr_zero(Exec));
  return Lanes;
}

} // namespace wavefold::test
