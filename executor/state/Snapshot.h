// A second version of global memory. It holds only the bytes that a kernel wrote, since the host's
// other threads may be writing beside them.
#pragma once

#include "executor/state/Memory.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>

namespace wavefold::executor {

class Snapshot {
public:
  /// Copies those of the bytes that it does not hold yet. Call it before a write.
  void keep(const Region &Owner, uint64_t Address, unsigned Size);

  /// Memory becomes this version, and this version what memory was.
  void exchange();

  /// Memory becomes this version.
  void restore();
  /// Stands for all that memory holds otherwise than this version.
  uint64_t digestOfChanges() const;

  /// Visits the bytes that differ from memory's, in the order of their addresses.
  void forEachDifference(llvm::function_ref<void(uint64_t Address)> Visit) const;
  /// Turns a copy of the memory at \p Address into this version of it.
  void overlay(uint64_t Address, void *Bytes, unsigned Size) const;

private:
  static constexpr uint64_t PageSize = 1024;
  struct Page {
    uint8_t *Live = nullptr;
    std::array<uint8_t, PageSize> Kept;
    /// A bit for each byte that is kept.
    std::array<uint64_t, PageSize / 64> Marks{};

    template <class Visitor> void forEachKept(Visitor Visit) const;
  };

  std::map<uint64_t, Page> Pages;
  Page *Last = nullptr;
};

} // namespace wavefold::executor
