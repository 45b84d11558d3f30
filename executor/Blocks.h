// Runs the blocks of a launch one after another, and the waves of a block in turn.
#pragma once

#include "executor/Abi.h"

namespace wavefold::executor {

struct RunOptions {
  uint64_t MaxBlocks = UINT64_MAX;
  UnwrittenReads *Unwritten = nullptr;
  /// Gives the address to go on at after a jump out of the code.
  std::function<uint64_t(uint64_t)> Redirect = nullptr;
  /// Called every so many instructions, with the number of blocks that are done.
  std::function<void(uint64_t)> ReportProgress = nullptr;
};

/// An error is a Fault.
llvm::Expected<Counts> runBlocks(Dispatch &Started, const RunOptions &Options = {});

} // namespace wavefold::executor
