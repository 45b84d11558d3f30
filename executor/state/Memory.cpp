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
    if (uint8_t Byte = garbage(Owner << 32 | At); !IsWritten[At])
      Bytes[At] = Filling == UnwrittenReads::Garbage ? Byte
                  : Filling == UnwrittenReads::Zeros ? 0
                                                     : ~Byte;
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

const Region *GlobalMemory::regionAt(uint64_t Address) const {
  auto After = Regions.upper_bound(Address);
  if (After == Regions.begin() || !std::prev(After)->second.holds(Address, 1))
    return nullptr;
  return &std::prev(After)->second;
}

std::string GlobalMemory::describe(uint64_t Address) const {
  const Region *Nearest = nullptr;
  uint64_t Least = 1 << 20;
  for (const auto &[Start, Each] : Regions) {
    uint64_t End = Start + Each.Size;
    uint64_t Distance = Address < Start ? Start - Address : Address < End ? 0 : Address - End + 1;
    if (Distance < Least)
      std::tie(Least, Nearest) = std::pair(Distance, &Each);
  }
  if (!Nearest)
    return "at global address 0x" + utohexstr(Address, true) + ", which is in no allocation";
  return "at offset " + itostr(Address - Nearest->Address) + " of the " + utostr(Nearest->Size) +
         (Nearest->Use == Region::Constant ? " constant" : "") + " bytes of " + Nearest->Name;
}

bool GlobalMemory::select(uint64_t &Address, unsigned Size) {
  const Region *Found = regionAt(Address);
  if (!Found || !Found->holds(Address, Size) || Found->Use == Region::Lacking)
    return false;
  if (auto After = Found->Aliases.upper_bound(Address); After != Found->Aliases.begin())
    if (auto [Start, Part] = *std::prev(After); Address - Start < Part.Size)
      return select(Address += Part.Target - Start, Size);
  Last = Found;
  return true;
}

void GlobalMemory::save(uint64_t Address, unsigned Size) {
  Saved->keep(*Last, Address);
  Saved->keep(*Last, Address + Size - 1);
}

} // namespace wavefold::executor
