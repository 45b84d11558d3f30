// Where the lanes of a memory instruction go.
#pragma once

#include "executor/Wave.h"

namespace wavefold::executor {

enum class Space { Scalar, Global, Flat, Scratch, Buffer, Lds };

struct Addressing {
  Space Kind;
  /// The operands that are summed into the address.
  llvm::SmallVector<Operand, 3> Terms;
  int64_t Offset;
};

/// One execution of a memory instruction.
class Access {
public:
  Access(Wave &W, const Instruction &I, const Addressing &Place, unsigned Size, bool Reads,
         bool Writes);

  /// Fails the wave and returns null if the access is out of bounds.
  [[gnu::always_inline]] uint8_t *find(unsigned Lane, unsigned Extra = 0) {
    uint64_t Address = Addresses[Lane] + Extra;
    uint8_t *Found = nullptr;
    if (LocalMemory *Local = localMemory(Lane)) {
      Found = Local->find(uint32_t(Address), Size, Reader, Writes);
      W.Answering |= 1 << (Local == &W.Lds ? LdsQueue : VectorQueue);
    } else {
      Found = W.Global.find(Address, Size, Writes);
      W.Answering |= 1 << VectorQueue;
      if (Found && Writes)
        W.Global.Writes.write(W.Index, Address, Size);
    }
    if (!Found)
      fail(Lane, Address);
    return Found;
  }

  /// Notes the result of a read by which waves could signal to each other. An atomic load of a
  /// block's scope is a plain load on some GPUs.
  void noteResult(const Operand &Result);
  /// Does the whole of a scalar load.
  void loadScalars(const Operand &Result);

private:
  LocalMemory *localMemory(unsigned Lane) const {
    uint64_t Aperture = Kind == Space::Flat ? Addresses[Lane] >> 32 << 32 : 0;
    if (Kind == Space::Lds || Aperture == GlobalMemory::SharedAperture)
      return &W.Lds;
    if (Kind == Space::Scratch || Aperture == GlobalMemory::PrivateAperture)
      return &W.Scratch[Lane & (W.Scratch.size() - 1)];
    return nullptr;
  }
  void fail(unsigned Lane, uint64_t Address);

  Wave &W;
  const Instruction *Reader;
  Space Kind;
  unsigned Size;
  bool Writes;
  std::array<uint64_t, MaxLanes> Addresses;
};

} // namespace wavefold::executor
