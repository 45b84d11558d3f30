// One launch of the program, which can be run again from the same memory.
#pragma once

#include "executor/launch/Blocks.h"
#include "executor/runtime/Device.h"
#include "executor/runtime/Progress.h"
#include "executor/state/Snapshot.h"

namespace wavefold::runtime {

struct Outcome {
  executor::Counts Executed;
  Printed Output;
  std::optional<executor::Fault> Stopped;
};

class Replay {
public:
  /// Unless it \p KeepsMemory, it can run only once.
  Replay(Device &Gpu, Progress &Status, std::string Title, const Module &Ours,
         const executor::Kernel &Entry, const executor::Launch &Shape, const void *const *Arguments,
         bool KeepsMemory);
  ~Replay() { Gpu.Memory.Saved = nullptr; }

  /// Forgets any earlier run.
  const Outcome &runFirst(executor::RunOptions Options);
  /// Runs it again, and says whether it has another result than the first time.
  bool differsWith(executor::RunOptions Options);
  /// Leaves the first run's result in memory again.
  void putBack();
  /// Runs the other build's kernel, and leaves its result in Spare.
  Outcome runOther(const Module &Code, const executor::Kernel &Which, executor::RunOptions Options);

  /// "'ds_read_b32 v0, v1'", with its source on the lines below.
  std::string placeOf(const executor::Instruction &I) const {
    return "'" + I.Text + "'" + Ours.sourceOf(I.Offset);
  }

  Device &Gpu;
  /// "launch 2, of 'f(int)'"
  const std::string Title;
  const Module &Ours;
  Outcome First;
  bool LastWaveFirst = false;
  /// First the memory before the launch, and in the end what the other build left.
  executor::Snapshot Spare;

private:
  Outcome execute(const Module &Code, const executor::Kernel &Which, executor::RunOptions Options,
                  uint64_t StepLimit = UINT64_MAX);

  Progress &Status;
  const executor::Kernel &Entry;
  executor::Launch Shape;
  const void *const *Arguments;
  std::optional<uint64_t> FirstDigest;
  bool HoldsFirstResult = true;
};

} // namespace wavefold::runtime
