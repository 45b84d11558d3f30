#include "executor/state/Lanes.h"

namespace wavefold::executor {

/// With a table, the loops below need no shift that differs by lane, and so can be vectorised.
static constexpr auto BitOfLane = [] {
  std::array<uint32_t, 32> Table{};
  for (unsigned Lane = 0; Lane < 32; ++Lane)
    Table[Lane] = 1u << Lane;
  return Table;
}();

void spreadMask(uint64_t Mask, VectorRegister &Bits) {
  for (size_t First : {0, 32})
    for (size_t Lane = 0; Lane < 32; ++Lane)
      Bits[First + Lane] = (uint32_t(Mask >> First) & BitOfLane[Lane]) != 0;
}

uint64_t gatherMask(const VectorRegister &Bits, unsigned Count) {
  uint64_t Mask = 0;
  for (size_t First = 0; First < Count; First += 32) {
    uint32_t Half = 0;
    for (size_t Lane = 0; Lane < 32; ++Lane)
      Half |= -Bits[First + Lane] & BitOfLane[Lane];
    Mask |= uint64_t(Half) << First;
  }
  return Mask;
}

} // namespace wavefold::executor
