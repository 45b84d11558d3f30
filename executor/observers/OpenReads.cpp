// The one observer that changes values: those that a race leaves open.
#include "executor/observers/Races.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// A wave that reads a word so often, and touches no other memory meanwhile, is waiting for it.
constexpr unsigned ReadsOfSpin = 1024;

struct Spin {
  uint32_t Address = 0;
  unsigned Reads = 0;
};

class Garbler : public Observer {
public:
  Garbler(ArrayRef<const Race *> Races, bool WithZeros, DenseSet<uint32_t> &Flags)
      : WithZeros(WithZeros), Flags(Flags) {
    for (const Race *Each : Races)
      for (const auto &[When, Which] : Each->Open)
        Open[When].add(Which);
  }

  void startBlock(unsigned Waves) override {
    Barriers = 0;
    Spins.assign(Waves, {});
  }
  void passBarrier() override { ++Barriers; }

  void access(Wave &W, const Instruction &I, const MemoryUse &Use) override {
    SmallVector<uint32_t> Garbled;
    if (I.Results != 0)
      forEachLdsWord(W, Use, [&](uint32_t Address, unsigned Mask, unsigned Lane, int Shift) {
        Race::Bytes Which = Open.lookup({W.Block, Barriers, Address});
        if (!(Which.Mask & Mask) || Which.Writer == W.Index || Flags.contains(Address))
          return;
        Garbled.push_back(Address);
        Shift += StringRef(I.Name).ends_with("_hi") || StringRef(I.Name).contains("_hi_") ? 2 : 0;
        for (unsigned Byte : lanes(Which.Mask & Mask))
          garble(W, I.Operands[0], Lane, Shift + Byte);
      });
    Spin &Own = Spins[W.Index];
    Own =
        Garbled.empty() ? Spin() : Spin{Garbled[0], Own.Address == Garbled[0] ? Own.Reads + 1 : 1};
    if (Own.Reads == ReadsOfSpin)
      Flags.insert(Garbled.begin(), Garbled.end());
  }

private:
  void garble(Wave &W, const Operand &Result, unsigned Lane, unsigned Byte) const {
    uint32_t &Word = W.vector(Result.Register + Byte / 4)[Lane], Bits = 0xffu << Byte % 4 * 8;
    Word = WithZeros ? Word & ~Bits : Word ^ Bits;
  }

  bool WithZeros;
  DenseSet<uint32_t> &Flags;
  DenseMap<Race::Moment, Race::Bytes> Open;
  unsigned Barriers = 0;
  std::vector<Spin> Spins;
};

} // namespace

std::unique_ptr<Observer> garbleOpenReads(ArrayRef<const Race *> Races, bool WithZeros,
                                          DenseSet<uint32_t> &Flags) {
  return std::make_unique<Garbler>(Races, WithZeros, Flags);
}

} // namespace wavefold::executor
