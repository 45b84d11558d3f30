// How many instructions of each kind a kernel holds or executes.
#pragma once

#include "executor/Instruction.h"

namespace wavefold::executor {

/// Counted once for each wave. A dual issue is two instructions.
struct Counts {
  uint64_t Vector = 0, Scalar = 0, Lds = 0, Memory = 0, Branch = 0, Other = 0;
  /// The states that s_nop idles for.
  uint64_t WaitStates = 0;
  /// How often a wave waited for LDS. Requests that are under way together make one trip.
  uint64_t LdsRoundTrips = 0;
  /// How often v_readlane took a value from an inactive lane, other than a spilled scalar.
  uint64_t InactiveLaneReads = 0;

  uint64_t cost() const { return executor::cost(Vector, Lds, Memory); }

  Counts &operator+=(const Counts &More) {
    for (auto Field :
         {&Counts::Vector, &Counts::Scalar, &Counts::Lds, &Counts::Memory, &Counts::Branch,
          &Counts::Other, &Counts::WaitStates, &Counts::LdsRoundTrips, &Counts::InactiveLaneReads})
      this->*Field += More.*Field;
    return *this;
  }

  void add(const Instruction &I) {
    static constexpr uint64_t Counts::*ByKind[] = {&Counts::Vector, &Counts::Scalar,
                                                   &Counts::Lds,    &Counts::Memory,
                                                   &Counts::Branch, &Counts::Other};
    this->*ByKind[unsigned(I.Kind)] += I.Partner ? 2 : 1;
    WaitStates += I.IdleStates;
  }
};

} // namespace wavefold::executor
