#include "executor/state/Memory.h"

#include "executor/state/Snapshot.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {

bool LocalMemory::grow(uint64_t Size) {
  if (Size > Limit)
    return false;
  Bytes.resize(std::min(Limit, 2 * Size + 256));
  IsWritten.resize(Bytes.size());
  return true;
}

void LocalMemory::fill(uint64_t Offset, unsigned Size, const Instruction *Reader) {
  UnwrittenReads::Fillings Filling = UnwrittenReads::Garbage;
  if (Unwritten) {
    Unwritten->Seen.insert(Reader);
    if (!Unwritten->Only || Unwritten->Only == Reader)
      Filling = Unwritten->Filling;
  }
  for (uint64_t At = Offset; At < Offset + Size; ++At)
    if (!IsWritten[At])
      Bytes[At] = UnwrittenReads::byteOf(Filling, Owner << 32 | At);
}

Region &GlobalMemory::map(Region New) {
  Last = nullptr;
  Region &Slot = Regions[New.Address];
  return Slot = std::move(New);
}

void GlobalMemory::unmap(uint64_t Address) {
  Last = nullptr;
  Regions.erase(Address);
}

void GlobalMemory::retire(uint64_t Address) {
  Last = nullptr;
  Retired.insert(Regions.extract(Address));
}

const Region *GlobalMemory::holderIn(const RegionMap &Some, uint64_t Address) {
  auto After = Some.upper_bound(Address);
  if (After == Some.begin() || !std::prev(After)->second.holds(Address, 1))
    return nullptr;
  return &std::prev(After)->second;
}

std::string GlobalMemory::describe(uint64_t Address) const {
  const Region *Nearest = nullptr;
  uint64_t Least = 1 << 20;
  for (const auto &[Start, Each] : concat<const RegionMap::value_type>(Regions, Retired)) {
    uint64_t End = Start + Each.Size;
    uint64_t Distance = Address < Start ? Start - Address : Address < End ? 0 : Address - End + 1;
    if (Distance < Least)
      std::tie(Least, Nearest) = std::pair(Distance, &Each);
  }
  if (!Nearest)
    return "at global address 0x" + utohexstr(Address, true) + ", which is in no allocation";
  Region::Part Hit = Nearest->partFrom(Address);
  return "at offset " + itostr(Address - Nearest->Address) + " of the " + utostr(Nearest->Size) +
         (Nearest->Use == Region::Constant ? " constant" : "") + " bytes of " + Nearest->Name +
         (Retired.count(Nearest->Address)            ? ", which was freed"
          : Nearest->Parts.empty() || Hit.IsWritable ? ""
          : Hit.Size                                 ? ", where constants lie"
                                                     : ", where no variable lies");
}

Region::Part Region::partFrom(uint64_t Start) const {
  uint64_t Offset = Start - Address;
  return Parts.empty() ? Part{Size - Offset, true} : partFrom(Offset, Parts);
}

Region::Part Region::partFrom(uint64_t Offset, const std::map<uint64_t, Part> &Among) {
  auto After = Among.upper_bound(Offset);
  if (After == Among.begin())
    return {};
  auto [First, Found] = *std::prev(After);
  return Offset - First < Found.Size ? Part{Found.Size - (Offset - First), Found.IsWritable}
                                     : Part{};
}

bool GlobalMemory::select(uint64_t &Address, unsigned Size, bool Write) {
  const Region *Found = regionAt(Address);
  if (!Found || Found->Use == Region::Lacking)
    return false;
  if (Region::Part Left = Found->partFrom(Address); Size > Left.Size || (Write && !Left.IsWritable))
    return false;
  if (auto After = Found->Aliases.upper_bound(Address); After != Found->Aliases.begin())
    if (auto [Start, Part] = *std::prev(After); Address - Start < Part.Size)
      return select(Address += Part.Target - Start, Size, Write);
  Last = Found;
  return true;
}

void GlobalMemory::save(uint64_t Address, unsigned Size) { Saved->keep(*Last, Address, Size); }

} // namespace wavefold::executor
