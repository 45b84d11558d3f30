// Which lane each lane reads.
#pragma once

#include "backend-passes/lanes/LaneTable.h"
#include "backend-passes/lanes/ShuffleCall.h"

namespace wavefold {

/// In place of a source lane: the lane gets 0.
inline constexpr int ReadsZero = -1;
/// In place of a source lane: nothing is known, or nothing is asked, of what the lane gets.
inline constexpr int ReadsAnything = -2;

/// A source for each of 64 lanes. An inactive source gives 0.
using Permutation = std::array<int, 64>;

inline LaneMask lanesThatMatter(const Permutation &Wanted) {
  LaneMask Lanes = 0;
  for (auto [Lane, Source] : llvm::enumerate(Wanted))
    if (Source != ReadsAnything)
      Lanes |= laneBit(Lane);
  return Lanes;
}

/// Each lane reads (lane & ~Cleared) ^ Flipped, as in reductions and broadcasts.
struct LaneFlip {
  unsigned Cleared, Flipped;

  /// Source gives the lane that a lane reads.
  template <class Function> static std::optional<LaneFlip> of(Function Source, int WaveSize) {
    const int Last = WaveSize - 1, Flipped = Source(0), Kept = Source(Last) ^ Flipped;
    for (int Lane = 0; Lane <= Last; ++Lane)
      if (Flipped < 0 || Source(Lane) != ((Lane & Kept) ^ Flipped))
        return std::nullopt;
    return LaneFlip{unsigned(Last & ~Kept), unsigned(Flipped)};
  }
};

/// What \p Shuffle does in \p Lanes, if its address is known in each of them.
std::optional<Permutation> permutationOf(const ShuffleCall &Shuffle, LaneMask Lanes,
                                         const LaneTables &Tables, const Target &GPU);

} // namespace wavefold
