// Estimates cycles from a function's assembly, for code that has not run.
#pragma once

#include "isa/Listing.h"
#include "isa/Timing.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavefold::assembly {

/// How many turns a loop is taken to run.
inline constexpr unsigned LoopTurns = 8;

/// For a full wave that runs both sides of every branch, and meets no bank conflict.
class Estimate {
public:
  Estimate() = default;
  Estimate(const ListedFunction &Code, const TimingModel &Gpu);

  /// If each loop runs once, LoopTurns times, or so often that little else counts.
  Cycles once() const { return Once; }
  Cycles looped() const { return Looped; }
  Cycles inLongLoops() const;
  /// If no loop runs at all.
  Cycles outsideLoops() const { return Outside; }
  /// One turn of each loop that holds no other.
  llvm::ArrayRef<Cycles> innerLoops() const { return Turns; }

private:
  Cycles Once, Looped, Outside;
  std::vector<Cycles> Turns;
};

} // namespace wavefold::assembly
