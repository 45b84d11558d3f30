// A second version of global memory. It holds only the pages in which the two may differ.
#pragma once

#include "executor/state/Memory.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavefold::executor {

class Snapshot {
public:
  /// Copies the page that holds Address, unless it has that page. Call it before a write.
  void keep(const Region &Owner, uint64_t Address) {
    uint64_t Start = Address - (Address - Owner.Address) % PageSize;
    if (std::exchange(LastStart, Start) != Start)
      keepPage(Owner, Start);
  }

  /// Memory becomes this version, and this version what memory was.
  void exchange();

  /// Memory becomes this version.
  void restore();
  /// Stands for all that memory holds otherwise than this version.
  uint64_t digestOfChanges() const;

  /// Visits the bytes that differ from memory's, in the order of their addresses.
  void forEachDifference(llvm::function_ref<void(uint64_t Address)> Visit) const;
  /// Up to eight bytes of this version, which must be within one page that it holds.
  uint64_t read(uint64_t Address, unsigned Size) const;

private:
  static constexpr uint64_t PageSize = 4096;
  struct Page {
    uint8_t *Live;
    std::vector<uint8_t> Kept;
  };
  void keepPage(const Region &Owner, uint64_t Start);

  std::map<uint64_t, Page> Pages;
  uint64_t LastStart = 0;
};

} // namespace wavefold::executor
