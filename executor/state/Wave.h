// The registers of one wave, and the memory that it can reach.
#pragma once

#include "executor/state/Fault.h"
#include "executor/state/InactiveLanes.h"
#include "executor/state/Instruction.h"
#include "executor/state/Lanes.h"
#include "executor/state/Memory.h"
#include "executor/state/Processor.h"

#include "llvm/ADT/Twine.h"

#include <array>
#include <bitset>

namespace wavefold::executor {

/// The first words of the buffer descriptor through which older GPUs reach scratch.
constexpr uint64_t ScratchDescriptor = 0x8000'5000'0000'0000;

class Observer;

/// Something that may be wrong, and need not stop the launch.
struct Doubt {
  enum Kinds { StaleUse, SharedRegister, LongBlock } Kind;
  const Instruction &At;
  /// Few doubts are ever shown.
  llvm::function_ref<std::string()> Describe;
};

class Wave {
public:
  enum States { Running, Polling, AtBarrier, Ended, Failed };

  Wave(const Processor &Gpu, GlobalMemory &Global, LocalMemory &Lds, uint64_t ScratchSize,
       unsigned Index);

  unsigned size() const { return Gpu.WaveSize; }
  uint64_t exec() const {
    return Scalars[Exec] | (size() == 64 ? uint64_t(Scalars[Exec + 1]) << 32 : 0);
  }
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

  /// Lets the block's other waves run, if this one keeps reading one value at one address.
  void noteRead(uint64_t Address, uint32_t Value) {
    std::pair Read(Address, Value);
    Repeats = Read == std::exchange(LastRead, Read) ? Repeats + 1 : 0;
    if (Repeats % PollsInTurn == PollsInTurn - 1 && State == Running)
      State = Polling;
  }
  /// Whether the wave has read nothing new since its turn before the last.
  bool pollsWithoutChange() const { return Repeats >= PollsInTurn; }

  /// Stops the launch. The first reason stands.
  void fail(const llvm::Twine &Reason, Fault::Blames Whose = Fault::Kernel);
  /// False if nobody takes the doubt up.
  bool raise(const Doubt &Raised) const { return TakeUp && TakeUp(Raised); }
  void failAsUnsupported(const llvm::Twine &Reason) { fail(Reason, Fault::Executor); }

  const Processor &Gpu;
  GlobalMemory &Global;
  LocalMemory &Lds;
  /// For each lane; just one, of no size, if the kernel has none.
  std::vector<LocalMemory> Scratch;
  std::array<uint32_t, ScalarRegisterCount> Scalars;
  /// While an instruction executes, the address of the next one.
  uint64_t Pc = 0;
  States State = Running;
  std::string Failure;
  Fault::Blames Blame = Fault::Kernel;
  /// The wave's number in its block, and the block's in the grid.
  unsigned Index;
  uint64_t Block = 0;
  /// While it waits at the barrier between blocks: how often that had been passed before.
  std::optional<unsigned> GridBarrierTurn;
  /// The operands that s_set_gpr_idx_on has made relative.
  unsigned IndexMode = 0;
  /// It advances when it is read, so that every build of a kernel sees the same times.
  uint64_t Clock = 0;
  InactiveLanes Inactive;
  /// The registers that v_writelane has written, as it does to spill a scalar.
  std::bitset<VectorRegisterCount> HoldsScalars;

  llvm::ArrayRef<std::unique_ptr<Observer>> Observers;
  llvm::function_ref<bool(const Doubt &)> TakeUp;

private:
  uint64_t readUniform(const Operand &Source) const;
  void fillWithGarbage(unsigned Register);

  static constexpr unsigned PollsInTurn = 64;
  std::pair<uint64_t, uint32_t> LastRead;
  unsigned Repeats = 0;
  std::bitset<VectorRegisterCount> Touched;
  std::array<VectorRegister, VectorRegisterCount> Vectors;
};

} // namespace wavefold::executor
