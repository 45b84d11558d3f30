// Estimates cycles from the instructions that are executed, and the banks of LDS that they touch.
#include "executor/observers/Observers.h"
#include "isa/WaveClock.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

struct TimingNote : Timing {
  TimingNote(const Instruction &I, const Processor &Gpu)
      : Timing(I, I.Partner.get(), Gpu.Timings) {}
};

/// LDS serves as many lanes at a time as fill its banks, and one word of each bank in a cycle.
/// Lanes that read or write one word share it, but atomics take turns.
unsigned conflictsOf(const Wave &W, const MemoryUse &Use) {
  constexpr unsigned MostBanks = 64;
  unsigned Banks = W.Gpu.Timings.LdsBanks, Words = divideCeil(Use.Size, 4);
  unsigned AtATime = std::min(bit_floor(Banks / Words), W.size()), Extra = 0;
  bool TakeTurns = Use.Reads && Use.Writes;
  for (unsigned First = 0; First < W.size(); First += AtATime) {
    std::array<uint8_t, MostBanks> Count{};
    std::array<std::array<uint32_t, MaxLanes>, MostBanks> Asked;
    unsigned Most = 1;
    for (unsigned Lane : lanes(W.exec() & maskTrailingOnes<uint64_t>(AtATime) << First)) {
      uint32_t Word = Use.Addresses[Lane] / 4, Bank = Word & (Banks - 1);
      if (!TakeTurns && is_contained(ArrayRef(Asked[Bank].data(), Count[Bank]), Word))
        continue;
      Asked[Bank][Count[Bank]++] = Word;
      Most = std::max<unsigned>(Most, Count[Bank]);
    }
    Extra += Most - 1;
  }
  return Extra * Use.Offsets.size();
}

struct Clocks : WaveObserver<WaveClock> {
  using WaveObserver::WaveObserver;

  void issue(Wave &W, const Instruction &I) override {
    States[W.Index].issue(noteOn<TimingNote>(I, W.Gpu), Total.Estimate);
    if (I.IsBarrier)
      Waiting.push_back(W.Index);
  }

  void access(Wave &W, const Instruction &, const MemoryUse &Use) override {
    if (Use.Kind == Space::Lds)
      States[W.Index].addConflicts(conflictsOf(W, Use), W.Gpu.Timings, Total.Estimate);
  }

  void passBarrier() override {
    uint64_t Last = 0;
    for (unsigned Index : Waiting)
      Last = std::max(Last, States[Index].now());
    for (unsigned Index : std::exchange(Waiting, {}))
      States[Index].waitUntil(Last, Total.Estimate);
  }

  SmallVector<unsigned, 32> Waiting;
};

} // namespace

std::unique_ptr<Observer> estimateCycles(Counts &Total) { return std::make_unique<Clocks>(Total); }

} // namespace wavefold::executor
