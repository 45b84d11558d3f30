// Where the lanes of a memory instruction go.
#pragma once

#include "executor/state/Observer.h"

namespace wavefold::executor {

struct Addressing {
  Space Kind;
  /// The operands that are summed into the address.
  llvm::SmallVector<Operand, 3> Terms;
  int64_t Offset;
  bool IsScaled;
};

/// One execution of a memory instruction. The observers hear of it when it ends.
class Access : MemoryUse {
public:
  Access(Wave &W, const Instruction &I, const Addressing &Place, unsigned Size, bool Reads,
         bool Writes, llvm::ArrayRef<unsigned> Offsets = OneElement);
  ~Access();

  /// Fails the wave and returns null if the access is out of bounds.
  [[gnu::always_inline]] uint8_t *find(unsigned Lane, unsigned Extra = 0) {
    LocalMemory *Local = localMemory(Lane);
    uint8_t *Found =
        Local ? Local->find(uint32_t(Addresses[Lane] + Extra), Size, Reads ? &I : nullptr, Writes)
              : W.Global.find(Addresses[Lane], Size, Writes);
    if (!Found)
      fail(Lane, Addresses[Lane] + Extra);
    return Found;
  }

  /// Notes the result of a read, in case the wave is waiting for another to change it.
  void noteResult(const Operand &Result);
  /// Does the whole of a scalar load.
  void loadScalars(const Operand &Result);

private:
  LocalMemory *localMemory(unsigned Lane) const {
    Space Own = spaceOf(Lane);
    return Own == Space::Lds       ? &W.Lds
           : Own == Space::Scratch ? &W.Scratch[Lane & (W.Scratch.size() - 1)]
                                   : nullptr;
  }
  void fail(unsigned Lane, uint64_t Address);

  static constexpr unsigned OneElement[] = {0};
  Wave &W;
  const Instruction &I;
};

} // namespace wavefold::executor
