// Runs the blocks of a launch one after another, or in turn if it is cooperative, and the waves of a
// block in turn.
#pragma once

#include "executor/launch/Abi.h"
#include "executor/state/Observer.h"

namespace wavefold::executor {

struct RunOptions {
  uint64_t MaxBlocks = UINT64_MAX;
  UnwrittenReads *Unwritten = nullptr;
  /// Gives the address to go on at after a jump out of the code.
  std::function<uint64_t(uint64_t)> Redirect = nullptr;
  /// Called every so many instructions, with the number of blocks that are done.
  std::function<void(uint64_t)> ReportProgress = nullptr;
  /// Gives one more observer.
  std::function<std::unique_ptr<Observer>()> CreateObserver = nullptr;
  /// Says whether it takes a doubt up. The use of a stale value is a fault otherwise.
  std::function<bool(const Doubt &)> TakeUp = nullptr;

  // These change what HIP leaves open, to show whether a result depends on it.
  /// Runs the last block first, and the last wave of each.
  bool Backwards = false;
  /// The same for the waves alone.
  bool LastWaveFirst = false;
  InactiveLanes Inactive = {};
};

/// An error is a Fault.
llvm::Expected<Counts> runBlocks(Dispatch &Started, const RunOptions &Options = {});

} // namespace wavefold::executor
