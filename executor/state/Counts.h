// What a kernel holds or executes.
#pragma once

#include "isa/Cost.h"
#include "isa/Cycles.h"

namespace wavefold::executor {

/// Counted once for each wave.
struct Counts : assembly::Cost {
  /// The states that s_nop idles for.
  uint64_t WaitStates = 0;
  /// How often a wave waited for LDS. Requests that are under way together make one trip.
  uint64_t LdsRoundTrips = 0;
  assembly::Cycles Estimate;

  Counts &operator+=(const Counts &More) {
    Cost::operator+=(More);
    for (auto Field : {&Counts::WaitStates, &Counts::LdsRoundTrips})
      this->*Field += More.*Field;
    Estimate.add(More.Estimate);
    return *this;
  }
};

} // namespace wavefold::executor
