// Follows one wave, which issues in order as soon as its operands and its unit are ready.
#pragma once

#include "isa/Timing.h"

namespace wavefold::assembly {

class WaveClock {
public:
  /// Adds to \p Total what the instruction takes.
  void issue(const Timing &I, Cycles &Total) {
    uint64_t Start = Now;
    for (RegisterId Register : I.Reads)
      Start = std::max(Start, Ready[Register]);
    if (I.Queues.Waits)
      Start = std::max(Start, endOfWait(I.Queues));
    if (I.Runs != Unit::None) {
      uint64_t &Free = FreeAt[unsigned(I.Runs)];
      uint64_t Served = std::max(Start, Free);
      Free = Served + I.Takes.Hold;
      Total.Held[unsigned(I.Runs)] += I.Share;
      // A request waits in its queue, and the wave goes on.
      if (I.Queues.Joins)
        enqueue(I, Served + I.Takes.Latency);
      else
        Start = Served;
    }
    for (RegisterId Register : I.Writes)
      Ready[Register] = Start + I.Takes.Latency;
    waitUntil(Start + I.Turn, Total);
  }

  /// The last LDS instruction holds its unit for longer, as its lanes meet in a bank.
  void addConflicts(unsigned Extra, const TimingModel &Gpu, Cycles &Total) {
    FreeAt[unsigned(Unit::Lds)] += Extra;
    Done[LdsQueue][Issued[LdsQueue] % Depth] += Extra;
    Total.Held[unsigned(Unit::Lds)] += uint64_t(Extra) * Gpu.sharers();
  }

  uint64_t now() const { return Now; }
  void waitUntil(uint64_t Cycle, Cycles &Total) {
    Total.Latency += Cycle - Now;
    Now = Cycle;
  }

private:
  /// No wait counts further back.
  static constexpr unsigned Depth = 64;

  void enqueue(const Timing &I, uint64_t End) {
    for (unsigned Queue = 0; Queue < QueueCount; ++Queue)
      if (I.Queues.Joins >> Queue & 1) {
        uint64_t Earlier = Done[Queue][Issued[Queue] % Depth];
        Done[Queue][++Issued[Queue] % Depth] = std::max(Earlier, End);
      }
  }

  uint64_t endOfWait(const QueueUse &Wait) const {
    uint64_t End = 0;
    for (auto [Queue, Limit] : llvm::enumerate(Wait.WaitsUntil))
      if (Limit && *Limit < std::min<uint64_t>(Issued[Queue], Depth))
        End = std::max(End, Done[Queue][(Issued[Queue] - *Limit) % Depth]);
    return End;
  }

  uint64_t Now = 0;
  std::array<uint64_t, RegisterIdCount> Ready{};
  std::array<uint64_t, unsigned(Unit::None)> FreeAt{};
  std::array<uint64_t, QueueCount> Issued{};
  std::array<std::array<uint64_t, Depth>, QueueCount> Done{};
};

} // namespace wavefold::assembly
