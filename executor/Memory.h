// The memory of one launch.
#pragma once

#include "executor/WriteLog.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace wavefold::executor {

/// What a register or a byte holds before anything writes it. Repeatable, and never 0.
inline uint32_t garbage(uint64_t Place) {
  Place = (Place + 1) * 0x9e3779b97f4a7c15;
  return (Place ^ Place >> 29) * 0xbf58476d1ce4e5b9 >> 32 | 0x01010101;
}

/// Memory that is private to a lane or a block. It is filled as it is reached, since a kernel may
/// be given far more than it uses.
class LocalMemory {
public:
  LocalMemory() = default;
  LocalMemory(uint64_t Limit, uint64_t Owner) : Limit(Limit), Owner(Owner) {}

  /// Null if the access is out of bounds.
  uint8_t *find(uint64_t Offset, unsigned Size) {
    if (Offset > Limit || Size > Limit - Offset)
      return nullptr;
    while (Bytes.size() < Offset + Size)
      Bytes.push_back(garbage(Owner << 32 | Bytes.size()));
    return &Bytes[Offset];
  }

private:
  std::vector<uint8_t> Bytes;
  uint64_t Limit = 0, Owner = 0;
};

/// Host buffers, mapped so far apart that no 32-bit offset leads from one into another.
class GlobalMemory {
public:
  static constexpr uint64_t Spacing = 1ull << 36;
  /// Where the first buffer goes: just below a multiple of 4 GB, so that a lost carry shows.
  static constexpr uint64_t FirstAddress = 0x7000'ffff'ff00;
  /// The windows through which a flat address reaches LDS and scratch.
  static constexpr uint64_t SharedAperture = 1ull << 48, PrivateAperture = 2ull << 48;

  uint64_t map(llvm::MutableArrayRef<uint8_t> Bytes, bool Writable) {
    Buffers.push_back({Bytes, Writable});
    return FirstAddress + (Buffers.size() - 1) * Spacing;
  }

  /// Null if the access is out of bounds, or writes to a constant buffer.
  uint8_t *find(uint64_t Address, unsigned Size, bool Write) const {
    uint64_t Index = (Address - FirstAddress) / Spacing;
    uint64_t Offset = (Address - FirstAddress) % Spacing;
    if (Index >= Buffers.size() || Offset + Size > Buffers[Index].Bytes.size() ||
        (Write && !Buffers[Index].Writable))
      return nullptr;
    return &Buffers[Index].Bytes[Offset];
  }

  WriteLog Writes;

private:
  struct Buffer {
    llvm::MutableArrayRef<uint8_t> Bytes;
    bool Writable;
  };
  std::vector<Buffer> Buffers;
};

} // namespace wavefold::executor
