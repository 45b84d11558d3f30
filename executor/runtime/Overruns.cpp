#include "executor/runtime/Overruns.h"

using namespace wavefold::executor;

namespace wavefold::runtime {

Overruns::Overruns(GlobalMemory &Memory) : Memory(Memory) {
  Memory.Elsewhere = [this](uint64_t Address, unsigned Size, bool Write) {
    return Write || !Filling ? nullptr : read(Address, Size);
  };
}

uint8_t *Overruns::read(uint64_t Address, unsigned Size) {
  constexpr uint64_t MostBytesPast = 4096;
  const Region *Owner = Memory.regionBefore(Address);
  if (!Owner || Owner->Use != Region::Data || !Owner->Parts.empty() ||
      Address - Owner->Address > Owner->Size + MostBytesPast - Size)
    return nullptr;
  FirstAddress = FirstAddress.value_or(Address);
  for (unsigned Index = 0; Index < Size; ++Index) {
    uint64_t Offset = Address + Index - Owner->Address;
    Bytes[Index] =
        Offset < Owner->Size ? Owner->Bytes[Offset] : UnwrittenReads::byteOf(*Filling, Offset);
  }
  return Bytes.data();
}

} // namespace wavefold::runtime
