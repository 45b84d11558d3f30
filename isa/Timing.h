// What one instruction takes on one GPU, by Timings.def.
#pragma once

#include "isa/Cycles.h"
#include "isa/Queues.h"

namespace wavefold::assembly {

enum class TimingClass {
#define WAVEFOLD_TIMING(Class, ...) Class,
#include "isa/Timings.def"
};

struct Duration {
  unsigned Hold, Latency;
};

class TimingModel {
public:
  TimingModel() = default;
  /// \p Processor is a name such as gfx942 or gfx11-generic.
  TimingModel(llvm::StringRef Processor, unsigned WaveSize);

  Duration of(TimingClass Class) const;
  Unit unitOf(TimingClass Class) const;
  /// How many SIMDs take turns at LDS and at the vector cache.
  unsigned sharers() const { return Generation == 9 ? 4 : 2; }

  unsigned Generation = 9;
  unsigned LdsBanks = 32;

private:
  /// Of Timings.def.
  unsigned Column = 0;
  /// RDNA runs a wave64 as two halves.
  unsigned Passes = 1;
};

struct Timing {
  /// \p Partner is the other half of a dual issue.
  Timing(const Statement &I, const Statement *Partner, const TimingModel &Gpu);

  TimingClass Class;
  Unit Runs;
  Duration Takes;
  /// Until the wave may issue again, and what the instruction adds to Cycles::Held.
  unsigned Turn, Share;
  QueueUse Queues;
  /// Without the results of loads, for which the code waits by itself.
  llvm::SmallVector<RegisterId, 8> Reads, Writes;
};

} // namespace wavefold::assembly
