// Races in LDS between the waves of a block.
#pragma once

#include "executor/state/Observer.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace wavefold::executor {

/// Two instructions that touch one byte, with nothing to order them. The first is a plain write.
struct Race {
  struct Side {
    const Instruction *At;
    unsigned Wave;
    bool Writes;
  };
  /// Where it was first seen.
  std::array<Side, 2> Sides;
  uint64_t Block;
  uint32_t Address;

  /// The block, how many barriers it has passed, and the address of a word.
  using Moment = std::tuple<uint64_t, unsigned, uint32_t>;
  struct Bytes {
    uint8_t Mask;
    /// The one wave that knows what they hold, if any does.
    uint8_t Writer;
    static constexpr uint8_t Nobody = 0xff;

    void add(Bytes More) {
      Writer = Mask == 0 || Writer == More.Writer ? More.Writer : Nobody;
      Mask |= More.Mask;
    }
  };
  /// The first few thousand words whose value the race leaves open when they are read.
  llvm::DenseMap<Moment, Bytes> Open;
};

struct RaceLog {
  llvm::MapVector<std::pair<const Instruction *, const Instruction *>, Race> Races;
  /// Words that a wave waits on in a loop. An atomic load or store is a plain one in machine code, so
  /// these count as atomic.
  llvm::DenseSet<uint32_t> Flags;
  /// Whether only atomics ordered some accesses, as they may not when the waves run in another order.
  bool ReliesOnAtomics = false;
};

/// Unless it relies on atomics, what it finds does not depend on the order in which the waves run.
std::unique_ptr<Observer> findRaces(RaceLog &Log);

/// Makes the reads that \p Races leave open give zeros, or the opposite bits. The compiler adds reads
/// whose value is never used, so it takes such a run to tell whether a race matters. A word on which a
/// wave then spins is added to \p Flags, and left alone from there on.
std::unique_ptr<Observer> garbleOpenReads(llvm::ArrayRef<const Race *> Races, bool WithZeros,
                                          llvm::DenseSet<uint32_t> &Flags);

/// Visits each word of LDS that an access touches, with a bit for each of its bytes. Shift is where the
/// word starts in the bytes of the lane's registers, and may be negative.
template <class Visitor> void forEachLdsWord(const Wave &W, const MemoryUse &Use, Visitor Visit) {
  if (Use.Kind != Space::Lds && Use.Kind != Space::Flat)
    return;
  for (unsigned Lane : W.activeLanes()) {
    if (Use.spaceOf(Lane) != Space::Lds)
      continue;
    for (unsigned Element = 0; Element < Use.Offsets.size(); ++Element) {
      uint32_t Start = Use.Addresses[Lane] + Use.Offsets[Element], Word = Start & -4;
      for (unsigned Mask = ((1 << Use.Size) - 1) << Start % 4; Mask; Mask >>= 4, Word += 4)
        Visit(Word, Mask & 15, Lane, int(Element * Use.Size + Word - Start));
    }
  }
}

} // namespace wavefold::executor
