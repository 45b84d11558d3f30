// The lanes of a mask: as a range, and as a word for each.
#pragma once

#include "llvm/ADT/bit.h"
#include "llvm/ADT/iterator_range.h"

#include <array>

namespace wavefold::executor {

constexpr unsigned MaxLanes = 64;
using VectorRegister = std::array<uint32_t, MaxLanes>;

struct LaneIterator {
  uint64_t Left;
  unsigned operator*() const { return llvm::countr_zero(Left); }
  void operator++() { Left &= Left - 1; }
  bool operator!=(LaneIterator Other) const { return Left != Other.Left; }
};

inline llvm::iterator_range<LaneIterator> lanes(uint64_t Mask) { return {{Mask}, {0}}; }

/// Each lane gets its bit of the mask.
void spreadMask(uint64_t Mask, VectorRegister &Bits);
/// The reverse, for the first 32 or 64 lanes.
uint64_t gatherMask(const VectorRegister &Bits, unsigned Count);

} // namespace wavefold::executor
