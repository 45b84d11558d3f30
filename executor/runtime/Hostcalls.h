// The buffer through which kernels ask the host to print, as ROCm's device libraries use it.
#pragma once

#include "executor/state/Memory.h"

#include <array>

namespace wavefold::runtime {

/// What a launch wrote to standard output and to standard error.
using Printed = std::array<std::string, 2>;

/// Words holds a format, then a word for each argument; strings are padded to whole words.
std::string formatMessage(llvm::ArrayRef<uint64_t> Words);

class Hostcalls {
public:
  /// Maps the buffer, and has Memory call serve().
  explicit Hostcalls(executor::GlobalMemory &Memory);

  uint64_t address() const { return reinterpret_cast<uint64_t>(Buffer.get()); }
  /// Makes ready for a run, however the last one ended.
  void reset();

  Printed Output;

private:
  /// More than a block has waves. Packet 0 is unused, as its number stands for none.
  static constexpr unsigned PacketCount = 64;
  struct Header {
    uint64_t Next, ActiveLanes;
    uint32_t Service, AwaitsAnswer;
  };
  using Slot = std::array<uint64_t, 8>;
  using Payload = std::array<Slot, 64>;
  struct Layout {
    Header *FirstHeader;
    Payload *FirstPayload;
    void *Doorbell;
    uint64_t FreeStack, ReadyStack, IndexMask;
    std::array<Header, PacketCount> Headers;
    std::array<Payload, PacketCount> Payloads;
    /// An HSA signal without a mailbox, which needs no interrupt.
    alignas(64) std::array<uint64_t, 8> Signal;
  };

  void serve();
  void receive(Slot &Piece);

  std::unique_ptr<Layout> Buffer = std::make_unique<Layout>();
  /// The unfinished messages, by number.
  std::map<uint64_t, std::vector<uint64_t>> Messages;
  uint64_t MessageCount = 0;
};

} // namespace wavefold::runtime
