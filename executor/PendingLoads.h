// The registers whose loads a wave has not yet waited for. The executor completes a load at once,
// but the hardware promises its value only after the right s_waitcnt.
#pragma once

#include "executor/Instruction.h"
#include "executor/Processor.h"

#include <array>

namespace wavefold::executor {

/// Sets the queues that I joins, or how far it drains them.
void describeQueues(Instruction &I, const Processor &Gpu);

class PendingLoads {
public:
  /// A register that I uses too early, if there is one.
  std::optional<RegisterId> usedEarly(const Instruction &I) const {
    for (RegisterId Register : I.Reads)
      if (Awaited[Register] && !usesOtherHalf(I, Register))
        return Register;
    // The loads of one queue arrive in order, but a late one would undo any other write.
    unsigned InOrder = I.Queues & ~(1 << ScalarQueue);
    for (RegisterId Register : I.Writes)
      if (Awaited[Register] & ~InOrder && !usesOtherHalf(I, Register))
        return Register;
    return std::nullopt;
  }

  /// Notes a memory instruction. Answering has the queues that its result comes through, which
  /// for a flat load depends on its addresses.
  void issue(const Instruction &I, unsigned Answering);
  /// Notes a wait. True if it is one for a new round trip to LDS: results that were asked for
  /// before the last such wait travel with those that it waited for.
  bool wait(const Instruction &I);

private:
  struct Load {
    uint64_t Ticket;
    RegisterId Register;
  };
  bool usesOtherHalf(const Instruction &I, RegisterId Register) const;

  /// For each register, a bit for each queue that still owes it a value.
  std::array<uint8_t, RegisterIdCount> Awaited{};
  std::array<Halves, RegisterIdCount> LoadedHalves{};
  std::array<llvm::SmallVector<Load, 16>, QueueCount> Loads;
  std::array<uint64_t, QueueCount> Issued{};
  uint64_t IssuedAtLastTrip = 0;
};

} // namespace wavefold::executor
