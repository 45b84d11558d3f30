// A kernel that fills LDS in whole tiles often reads a little past its input, and never uses that.
#pragma once

#include "executor/state/Memory.h"

#include <array>
#include <optional>

namespace wavefold::runtime {

/// While it lives, reads that end within a page after an allocation get made-up bytes.
class Overruns {
public:
  explicit Overruns(executor::GlobalMemory &Memory);
  ~Overruns() { Memory.Elsewhere = nullptr; }

  /// With none, such a read is out of bounds again.
  std::optional<executor::UnwrittenReads::Fillings> Filling = executor::UnwrittenReads::Garbage;
  std::optional<uint64_t> FirstAddress;

private:
  uint8_t *read(uint64_t Address, unsigned Size);

  executor::GlobalMemory &Memory;
  /// Holds the widest access.
  std::array<uint8_t, 64> Bytes;
};

} // namespace wavefold::runtime
