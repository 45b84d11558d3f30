// A launch may read values that the source leaves open. Compilers make harmless reads of that kind, so
// each is a fault only if the launch has another result when the value is another.
#pragma once

#include "executor/observers/Races.h"
#include "executor/runtime/Overruns.h"
#include "executor/runtime/Replay.h"

namespace wavefold::runtime {

/// What is known of a kernel from its earlier launches.
struct KernelRecord {
  /// Its loops may start from a stale guess.
  bool ComparesAndSwaps = false;
  llvm::DenseSet<uint32_t> Flags;
  /// Each thing is said once.
  bool HasRace = false, HasHarmlessRace = false, HasHarmlessRead = false,
       HasHarmlessOverrun = false;
  llvm::SmallVector<executor::Doubt::Kinds, 2> Doubts;
};

/// Reports the races that matter, and gives their number.
unsigned checkRaces(Replay &Launch, executor::RaceLog Seen, KernelRecord &Record);

/// If they matter, it runs the launch once more, and its first outcome becomes the fault.
void checkOverruns(Replay &Launch, Overruns &Made, KernelRecord &Record);

// These stop the process if it matters.
void checkUnwrittenReads(Replay &Launch, const executor::UnwrittenReads &Made,
                         KernelRecord &Record);
void checkStaleUse(Replay &Launch, const std::string &Description);

} // namespace wavefold::runtime
