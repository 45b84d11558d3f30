// Words rich in the bytes at which carries, signs and saturation go wrong.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace wavefold::test {

inline uint32_t edgeWord(std::mt19937 &Random) {
  constexpr uint8_t Edges[] = {0x00, 0x7f, 0x80, 0xff, 0x00, 0x7f,
                               0x80, 0xff, 0x01, 0x81, 0xfe, 0x0c};
  uint32_t Result = 0;
  for (unsigned Byte = 0; Byte < 4; ++Byte)
    Result =
        Result << 8 | (Random() % 5 < 3 ? Edges[Random() % std::size(Edges)] : uint8_t(Random()));
  return Result;
}

inline std::vector<uint32_t> edgeWords(size_t Count, unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<uint32_t> Result(Count);
  std::generate(Result.begin(), Result.end(), [&] { return edgeWord(Random); });
  return Result;
}

} // namespace wavefold::test
