#include "executor/state/Snapshot.h"

#include "executor/state/Lanes.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

namespace wavefold::executor {

template <class Visitor> void Snapshot::Page::forEachKept(Visitor Visit) const {
  for (size_t Group = 0; Group < Marks.size(); ++Group)
    for (unsigned Bit : lanes(Marks[Group]))
      Visit(64 * Group + Bit);
}

void Snapshot::keep(const Region &Owner, uint64_t Address, unsigned Size) {
  uint64_t Offset = Address - Owner.Address, Within = Offset % PageSize;
  if (uint8_t *Live = Owner.Bytes + (Offset - Within); !Last || Last->Live != Live) {
    Last = &Pages[Address - Within];
    Last->Live = Live;
  }
  unsigned Taken = std::min<uint64_t>(Size, 64 - Within % 64);
  uint64_t &Marks = Last->Marks[Within / 64], Wanted = ~0ull >> (64 - Taken) << Within % 64;
  if (!(Marks & Wanted))
    copyBytes(&Last->Kept[Within], Last->Live + Within, Taken);
  else
    for (unsigned Bit : lanes(Wanted & ~Marks))
      Last->Kept[(Within & -64) + Bit] = Last->Live[(Within & -64) + Bit];
  Marks |= Wanted;
  if (Taken < Size)
    keep(Owner, Address + Taken, Size - Taken);
}

void Snapshot::exchange() {
  for (Page &Each : llvm::make_second_range(Pages))
    Each.forEachKept([&](size_t At) { std::swap(Each.Kept[At], Each.Live[At]); });
}

void Snapshot::restore() {
  for (const Page &Each : llvm::make_second_range(Pages))
    Each.forEachKept([&](size_t At) { Each.Live[At] = Each.Kept[At]; });
}

uint64_t Snapshot::digestOfChanges() const {
  llvm::hash_code Digest = 0;
  for (const auto &[Start, Held] : Pages) {
    std::array<uint8_t, PageSize> Changes{};
    const Page &Each = Held;
    Each.forEachKept([&](size_t At) { Changes[At] = Each.Live[At] ^ Each.Kept[At]; });
    if (Changes != decltype(Changes){})
      Digest = llvm::hash_combine(Digest, Start, llvm::xxh3_64bits(llvm::ArrayRef(Changes)));
  }
  return Digest;
}

void Snapshot::forEachDifference(llvm::function_ref<void(uint64_t)> Visit) const {
  for (const auto &Entry : Pages)
    Entry.second.forEachKept([&](size_t At) {
      if (Entry.second.Kept[At] != Entry.second.Live[At])
        Visit(Entry.first + At);
    });
}

void Snapshot::overlay(uint64_t Address, void *Bytes, unsigned Size) const {
  for (unsigned Index = 0; Index < Size; ++Index)
    if (auto After = Pages.upper_bound(Address + Index); After != Pages.begin()) {
      const auto &[Start, Found] = *std::prev(After);
      if (uint64_t At = Address + Index - Start;
          At < PageSize && Found.Marks[At / 64] >> At % 64 & 1)
        static_cast<uint8_t *>(Bytes)[Index] = Found.Kept[At];
    }
}

} // namespace wavefold::executor
