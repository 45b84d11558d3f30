// Watches a launch. An observer may stop a wave or add to the counts, and changes no value.
#pragma once

#include "executor/state/Counts.h"
#include "executor/state/Wave.h"

namespace wavefold::executor {

enum class Space { Scalar, Global, Flat, Scratch, Buffer, Lds };

/// What one execution of a memory instruction touches.
struct MemoryUse {
  /// A buffer access counts as Scratch.
  Space Kind;
  unsigned Size;
  bool Reads, Writes;
  /// From a lane's address to each of its elements. Only LDS instructions have more than one.
  llvm::ArrayRef<unsigned> Offsets;
  /// For each active lane. A scalar load has only the first.
  std::array<uint64_t, MaxLanes> Addresses;

  /// Never Flat.
  Space spaceOf(unsigned Lane) const {
    uint64_t Aperture = Addresses[Lane] >> 32 << 32;
    return Kind != Space::Flat                         ? Kind
           : Aperture == GlobalMemory::SharedAperture  ? Space::Lds
           : Aperture == GlobalMemory::PrivateAperture ? Space::Scratch
                                                       : Space::Global;
  }
};

class Observer {
public:
  virtual ~Observer() = default;
  virtual void startBlock(unsigned /*Waves*/) {}
  /// Before the instruction executes.
  virtual void issue(Wave &, const Instruction &) {}
  /// Once it has touched memory.
  virtual void access(Wave &, const Instruction &, const MemoryUse &) {}
  /// When all waves of the block have reached it.
  virtual void passBarrier() {}
};

/// An observer with a State for each wave of the block, which Wave::Index chooses.
template <class State> class WaveObserver : public Observer {
public:
  explicit WaveObserver(Counts &Total) : Total(Total) {}
  void startBlock(unsigned Waves) override { States.assign(Waves, State()); }

protected:
  Counts &Total;
  std::vector<State> States;
};

inline unsigned NoteKinds = 0;
template <class Note> inline const unsigned NoteSlot = NoteKinds++;

/// What an observer has worked out about an instruction. It is kept from launch to launch.
template <class Note> const Note &noteOn(const Instruction &I, const Processor &Gpu) {
  if (I.Notes.empty())
    I.Notes.resize(NoteKinds);
  std::shared_ptr<void> &Kept = I.Notes[NoteSlot<Note>];
  if (!Kept)
    Kept = std::make_shared<Note>(I, Gpu);
  return *static_cast<const Note *>(Kept.get());
}

} // namespace wavefold::executor
