// Runs the blocks of a launch one after another, and the waves of a block in turn.
#pragma once

#include "executor/Abi.h"

#include "llvm/ADT/DenseSet.h"

namespace wavefold::executor {

struct RunOptions {
  uint64_t MaxBlocks = UINT64_MAX;
  UnwrittenReads *Unwritten = nullptr;
  /// Gives the address to go on at after a jump out of the code.
  std::function<uint64_t(uint64_t)> Redirect = nullptr;
  /// Called every so many instructions, with the number of blocks that are done.
  std::function<void(uint64_t)> ReportProgress = nullptr;
  /// Gets the offset of each instruction that ran. A vector instruction needs an active lane.
  llvm::DenseSet<uint64_t> *Reached = nullptr;

  // These change what HIP leaves open, to show whether a result depends on it.
  /// Runs the last block first, and the last wave of each.
  bool Backwards = false;
  /// If not 0, what ds_bpermute and v_readlane give for an inactive source lane.
  uint32_t FromInactiveLane = 0;
};

/// An error is a Fault.
llvm::Expected<Counts> runBlocks(Dispatch &Started, const RunOptions &Options = {});

} // namespace wavefold::executor
