// The registers of one wave, and the memory that it can reach.
#pragma once

#include "executor/Memory.h"
#include "executor/PendingLoads.h"
#include "executor/WaitStates.h"

#include "llvm/ADT/Twine.h"
#include "llvm/ADT/bit.h"
#include "llvm/ADT/iterator_range.h"

#include <array>
#include <bitset>

namespace wavefold::executor {

constexpr unsigned MaxLanes = 64;
using VectorRegister = std::array<uint32_t, MaxLanes>;

/// The first words of the buffer descriptor through which older GPUs reach scratch.
constexpr uint64_t ScratchDescriptor = 0x8000'5000'0000'0000;

/// Steps through the set bits of a lane mask.
struct LaneIterator {
  uint64_t Left;
  unsigned operator*() const { return llvm::countr_zero(Left); }
  void operator++() { Left &= Left - 1; }
  bool operator!=(LaneIterator Other) const { return Left != Other.Left; }
};

inline llvm::iterator_range<LaneIterator> lanes(uint64_t Mask) { return {{Mask}, {0}}; }

/// An SGPR with bytes that the scalar cache may hold an older value for.
struct StaleWord {
  RegisterId Register;
  uint32_t Bits;
  uint64_t Address;
};

class Wave {
public:
  enum States { Running, Polling, AtBarrier, Ended, Failed };

  Wave(const Processor &Gpu, GlobalMemory &Global, LocalMemory &Lds, uint64_t ScratchSize,
       unsigned Index);

  unsigned size() const { return Gpu.WaveSize; }
  uint64_t exec() const { return readMask(Operand::scalar(Exec, 2)); }
  bool isActive(unsigned Lane) const { return exec() >> Lane & 1; }
  llvm::iterator_range<LaneIterator> activeLanes() const { return lanes(exec()); }

  VectorRegister &vector(unsigned Register) {
    if (!Touched[Register])
      fillWithGarbage(Register);
    return Vectors[Register];
  }

  /// An integer operand of one or two words. Lane matters only to a vector register.
  uint64_t read(const Operand &Source, unsigned Lane = 0) {
    if (Source.Kind != Operand::Vector)
      return readUniform(Source);
    uint64_t High = Source.Words > 1 ? vector(Source.Register + 1)[Lane] : 0;
    return High << 32 | vector(Source.Register)[Lane];
  }
  void write(const Operand &Target, uint64_t Value, unsigned Lane = 0);

  /// A mask has the wave's width, whatever the operand's.
  uint64_t readMask(Operand Source) const;
  void writeMask(Operand Target, uint64_t Mask);

  /// Lets the block's other waves run, if this one keeps reading one address.
  void noteRead(uint64_t Address) {
    Repeats = Address == std::exchange(LastRead, Address) ? Repeats + 1 : 0;
    if (Repeats % 64 == 63 && State == Running)
      State = Polling;
  }

  /// Stops the launch. The first reason stands.
  void fail(const llvm::Twine &Reason);

  const Processor &Gpu;
  GlobalMemory &Global;
  LocalMemory &Lds;
  std::array<LocalMemory, MaxLanes> Scratch;
  std::array<uint32_t, ScalarRegisterCount> Scalars;
  /// While an instruction executes, the address of the next one.
  uint64_t Pc = 0;
  States State = Running;
  std::string Failure;
  /// The wave's number in its block.
  const unsigned Index;

  WaitStates Spacings;
  PendingLoads Loads;
  /// The queues through which the result of the executing instruction comes.
  unsigned Answering = 0;
  llvm::SmallVector<StaleWord, 0> Stale;

private:
  uint64_t readUniform(const Operand &Source) const;
  void fillWithGarbage(unsigned Register);

  uint64_t LastRead = 0;
  unsigned Repeats = 0;
  std::bitset<VectorRegisterCount> Touched;
  std::array<VectorRegister, VectorRegisterCount> Vectors;
};

} // namespace wavefold::executor
