// The memory that kernels reach.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"

#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace wavefold::executor {

struct Instruction;
class Snapshot;

/// What a register or a byte holds before anything writes it. Repeatable, and never 0.
inline uint32_t garbage(uint64_t Place) {
  Place = (Place + 1) * 0x9e3779b97f4a7c15;
  return (Place ^ Place >> 29) * 0xbf58476d1ce4e5b9 >> 32 | 0x01010101;
}

/// Inline for the commonest size.
inline void copyBytes(void *To, const void *From, unsigned Size) {
  if (Size == 4)
    std::memcpy(To, From, 4);
  else
    std::memcpy(To, From, Size);
}

/// The reads of LDS that nothing wrote, and what they get. Compilers make harmless ones, so it
/// takes runs with different fillings to tell whether one matters.
struct UnwrittenReads {
  enum Fillings { Garbage, InvertedGarbage, Zeros } Filling = Garbage;
  /// If set, all other instructions get Garbage.
  const Instruction *Only = nullptr;
  llvm::SetVector<const Instruction *> Seen;

  static uint8_t byteOf(Fillings Filling, uint64_t Place) {
    return Filling == Zeros ? 0 : Filling == Garbage ? garbage(Place) : ~garbage(Place);
  }
};

/// Memory that is private to a lane or a block. It grows as it is reached, since a kernel may be
/// given far more than it uses.
class LocalMemory {
public:
  LocalMemory() = default;
  LocalMemory(uint64_t Limit, uint64_t Owner, UnwrittenReads *Unwritten = nullptr)
      : Limit(Limit), Owner(Owner), Unwritten(Unwritten) {}

  /// Null if the access is out of bounds. Reader is null for a plain store.
  uint8_t *find(uint64_t Offset, unsigned Size, const Instruction *Reader, bool Write) {
    if (Offset + Size > Bytes.size() && !grow(Offset + Size))
      return nullptr;
    uint8_t *Marks = &IsWritten[Offset];
    if (!areAllSet(Marks, Size)) {
      if (Reader)
        fill(Offset, Size, Reader);
      if (Write)
        std::memset(Marks, 1, Size);
    }
    return &Bytes[Offset];
  }
  uint64_t limit() const { return Limit; }

private:
  static bool areAllSet(const uint8_t *Marks, unsigned Size) {
    if (Size < 4)
      return Marks[0] & Marks[Size - 1];
    for (unsigned Offset = 0; Offset < Size; Offset += 4)
      if (std::memcmp(Marks + Offset, "\1\1\1\1", 4) != 0)
        return false;
    return true;
  }
  bool grow(uint64_t Size);
  void fill(uint64_t Offset, unsigned Size, const Instruction *Reader);

  std::vector<uint8_t> Bytes, IsWritten;
  uint64_t Limit = 0, Owner = 0;
  UnwrittenReads *Unwritten = nullptr;
};

struct Region {
  enum Uses {
    Data,
    Constant,
    /// Writable, but no result of a kernel.
    Internal,
    /// Stands for a service that the executor lacks, and has no bytes.
    Lacking
  };
  /// A part whose accesses go to another address.
  struct Alias {
    uint64_t Size, Target;
  };

  struct Part {
    uint64_t Size;
    bool IsWritable;
  };

  uint64_t Address = 0, Size = 0;
  uint8_t *Bytes = nullptr;
  Uses Use = Data;
  std::string Name;
  /// By address. They lie in Parts.
  std::map<uint64_t, Alias> Aliases = {};
  /// By offset. If there are any, a kernel may touch nothing else.
  std::map<uint64_t, Part> Parts = {};

  /// What may be touched from \p Start on. Its size is 0 outside all parts.
  Part partFrom(uint64_t Start) const;
  static Part partFrom(uint64_t Offset, const std::map<uint64_t, Part> &Among);
  bool holds(uint64_t Start, uint64_t Length) const {
    return Start - Address < Size && Length <= Size - (Start - Address);
  }
};

class GlobalMemory {
public:
  /// The windows through which a flat address reaches LDS and scratch.
  static constexpr uint64_t SharedAperture = 1ull << 48, PrivateAperture = 1ull << 62;
  /// From here on, no address is the host's.
  static constexpr uint64_t Reserved = 3ull << 48;

  /// It replaces a region at the same address.
  Region &map(Region New);
  void unmap(uint64_t Address);
  /// Unmaps a region, but keeps its description until forget() is called.
  void retire(uint64_t Address);
  void forget(uint64_t Address) { Retired.erase(Address); }
  bool isRetired(uint64_t Address) const { return holderIn(Retired, Address); }
  /// Null if no region holds the address.
  const Region *regionAt(uint64_t Address) const { return holderIn(Regions, Address); }
  /// The last one that starts at or before it, or null.
  const Region *regionBefore(uint64_t Address) const {
    auto After = Regions.upper_bound(Address);
    return After == Regions.begin() ? nullptr : &std::prev(After)->second;
  }
  /// Says where an address is: "at offset 8 of the 4 bytes of argument 1".
  std::string describe(uint64_t Address) const;

  /// Null if the access is out of bounds, or writes to a constant. Follows an alias.
  uint8_t *find(uint64_t &Address, unsigned Size, bool Write) {
    if (!Last || !Last->holds(Address, Size) || !Last->Parts.empty())
      if (!select(Address, Size, Write))
        return Elsewhere ? Elsewhere(Address, Size, Write) : nullptr;
    if (Write && Last->Use == Region::Constant)
      return nullptr;
    if (Write && Saved && Last->Use == Region::Data)
      save(Address, Size);
    return Last->Bytes + (Address - Last->Address);
  }

  /// If set, it gets the old contents of whatever is written.
  Snapshot *Saved = nullptr;
  /// Whether scalar loads give Saved's contents, as a cache might that was filled before the launch.
  bool HasStaleCache = false;
  /// The hardware's barrier between blocks.
  struct {
    unsigned Arrived = 0, Passed = 0;
  } GridBarrier;
  /// If set, it is called when a wave sleeps, as one does that waits for the host.
  std::function<void()> ServeRequests;
  /// If set, it stands in for find() where there is no region.
  std::function<uint8_t *(uint64_t Address, unsigned Size, bool Write)> Elsewhere;

private:
  using RegionMap = std::map<uint64_t, Region>;
  static const Region *holderIn(const RegionMap &Some, uint64_t Address);
  bool select(uint64_t &Address, unsigned Size, bool Write);
  void save(uint64_t Address, unsigned Size);

  RegionMap Regions, Retired;
  const Region *Last = nullptr;
};

} // namespace wavefold::executor
