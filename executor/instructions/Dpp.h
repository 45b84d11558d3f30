// Data-parallel primitives: which lane gives a vector instruction one of its sources.
#pragma once

#include "executor/state/Wave.h"

namespace wavefold::executor {

struct Dpp {
  static constexpr int NoLane = -1;

  /// Empty if the instruction has no DPP16 or DPP8 control.
  static std::optional<Dpp> of(const Instruction &I);
  /// Which source of the instruction comes from another lane.
  static unsigned movedSource(llvm::StringRef Name, const Processor &Gpu);

  /// The lane that Lane reads; NoLane if it is out of range, or inactive and not fetched.
  int source(unsigned Lane, uint64_t Exec) const {
    int From = Sources[Lane];
    return From != NoLane && (FetchInactive || Exec >> From & 1) ? From : NoLane;
  }
  /// The lanes that write a result.
  uint64_t writers(uint64_t Exec) const;

  std::array<int, MaxLanes> Sources{};
  /// The lanes that the row and bank masks allow to write.
  uint64_t Enabled = 0;
  /// The lanes whose source is in range.
  uint64_t HaveSource = 0;
  /// A lane without a source reads 0, rather than keeping its destination.
  bool ReadsZero = false;
  bool FetchInactive = false;
};

} // namespace wavefold::executor
