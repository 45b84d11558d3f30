// The lanes of a mask, as a range.
#pragma once

#include "llvm/ADT/bit.h"
#include "llvm/ADT/iterator_range.h"

namespace wavefold::executor {

constexpr unsigned MaxLanes = 64;

struct LaneIterator {
  uint64_t Left;
  unsigned operator*() const { return llvm::countr_zero(Left); }
  void operator++() { Left &= Left - 1; }
  bool operator!=(LaneIterator Other) const { return Left != Other.Left; }
};

inline llvm::iterator_range<LaneIterator> lanes(uint64_t Mask) { return {{Mask}, {0}}; }

} // namespace wavefold::executor
