#include "executor/state/Snapshot.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

namespace wavefold::executor {

void Snapshot::keepPage(const Region &Owner, uint64_t Start) {
  auto [Slot, IsNew] = Pages.try_emplace(Start);
  uint64_t Offset = Start - Owner.Address;
  uint8_t *Live = Owner.Bytes + Offset;
  if (IsNew)
    Slot->second = {Live, {Live, Live + std::min(PageSize, Owner.Size - Offset)}};
}

void Snapshot::exchange() {
  for (auto &[Start, Each] : Pages)
    std::swap_ranges(Each.Kept.begin(), Each.Kept.end(), Each.Live);
}

void Snapshot::restore() {
  for (auto &[Start, Each] : Pages)
    std::copy(Each.Kept.begin(), Each.Kept.end(), Each.Live);
}

uint64_t Snapshot::digestOfChanges() const {
  llvm::hash_code Digest = 0;
  for (const auto &[Start, Each] : Pages)
    if (llvm::ArrayRef<uint8_t> Now(Each.Live, Each.Kept.size()); !Now.equals(Each.Kept))
      Digest = llvm::hash_combine(Digest, Start, llvm::xxh3_64bits(Now));
  return Digest;
}

void Snapshot::forEachDifference(llvm::function_ref<void(uint64_t)> Visit) const {
  for (const auto &[Start, Each] : Pages)
    if (!std::equal(Each.Kept.begin(), Each.Kept.end(), Each.Live))
      for (size_t Offset = 0; Offset < Each.Kept.size(); ++Offset)
        if (Each.Kept[Offset] != Each.Live[Offset])
          Visit(Start + Offset);
}

uint64_t Snapshot::read(uint64_t Address, unsigned Size) const {
  const auto &[Start, Found] = *std::prev(Pages.upper_bound(Address));
  uint64_t Value = 0, Offset = Address - Start;
  std::memcpy(&Value, &Found.Kept[Offset], std::min<uint64_t>(Size, Found.Kept.size() - Offset));
  return Value;
}

} // namespace wavefold::executor
