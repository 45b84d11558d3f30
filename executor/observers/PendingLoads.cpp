// Stops a wave that uses a register before it has waited for its load. The executor completes a load
// at once, but the hardware promises its value only after the right s_waitcnt.
#include "executor/observers/Dependence.h"
#include "executor/observers/Observers.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

enum Halves : uint8_t { NoHalf, LowHalf, HighHalf, BothHalves };

struct QueueNote : QueueUse {
  QueueNote(const Instruction &I, const Processor &Gpu) : QueueUse(I, Gpu.Generation) {
    StringRef Name = I.Name;
    Joins &= ~(1 << StoreQueue);
    // From GFX11 on, the halves of a register may hold values of their own.
    if (Gpu.Generation >= 11 &&
        (I.Kind == InstructionKind::Memory || I.Kind == InstructionKind::Lds) &&
        (Name.contains("_d16") || Name.ends_with("16") || Name.ends_with("_b8")))
      MovedHalves = Name.contains("_hi") ? HighHalf : LowHalf;
    if (I.Results != 0 && Joins && !Name.contains("_d16"))
      MovedHalves = BothHalves;
  }

  Halves MovedHalves = BothHalves;
};

struct PendingLoads {
  /// A register that I uses too early, if there is one.
  std::optional<RegisterId> usedEarly(const Wave &W, const Instruction &I,
                                      const QueueNote &Note) const {
    for (RegisterId Register : I.Reads)
      if (Awaited[Register] && !usesOtherHalf(I, Note, Register) && !ignoresHalf(W, I, Register))
        return Register;
    // The loads of one queue arrive in order, but a late one would undo any other write.
    unsigned InOrder = Note.Joins & ~(1 << ScalarQueue);
    for (RegisterId Register : I.Writes) {
      if (!(Awaited[Register] & ~InOrder))
        continue;
      if (!usesOtherHalf(I, Note, Register))
        return Register;
      // The guide has a load write its half alone. LLVM's D16Writes32BitVgpr says that it may write
      // the other half back too, which harms no reader but can undo a write.
      W.raise({Doubt::SharedRegister, I, [&] {
                 return "half of " + registerName(Register) +
                        " is written while the other half loads, which a GPU may undo";
               }});
    }
    return std::nullopt;
  }

  bool usesOtherHalf(const Instruction &I, const QueueNote &Note, RegisterId Register) const {
    unsigned Used = 0;
    for (const Operand &Each : I.Operands)
      if (is_contained(Each.registers(), Register))
        Used |= Each.HighHalf                          ? HighHalf
                : Each.LowHalf                         ? LowHalf
                : I.Results == 0 && isAddress(I, Each) ? BothHalves
                                                       : Note.MovedHalves;
    return Used != 0 && !(Used & LoadedHalves[Register]);
  }

  static bool isAddress(const Instruction &Store, const Operand &Which) {
    return &Which == Store.Operands.begin() && !StringRef(Store.Name).starts_with("buffer_");
  }

  /// Mixed and packed arithmetic picks a half without naming it.
  bool ignoresHalf(const Wave &W, const Instruction &I, RegisterId Register) const {
    Halves Loading = LoadedHalves[Register];
    return Loading != BothHalves && I.Kind == InstructionKind::Vector &&
           !dependsOn(W, I, Register, Loading == LowHalf ? 0xffff : 0xffff0000);
  }

  /// \p Answering has the queues that its result comes through.
  void issue(const Instruction &I, const QueueNote &Note, unsigned Answering) {
    for (RegisterId Register : I.Writes)
      LoadedHalves[Register] =
          Halves(Note.MovedHalves | (Awaited[Register] ? LoadedHalves[Register] : 0));
    for (unsigned Queue = 0; Queue < QueueCount; ++Queue) {
      if (!(Note.Joins >> Queue & 1))
        continue;
      ++Issued[Queue];
      if (!(Answering >> Queue & 1))
        continue;
      for (RegisterId Register : I.Writes) {
        if (Awaited[Register] >> Queue & 1)
          erase_if(Loads[Queue], [&](const Load &Each) { return Each.Register == Register; });
        Awaited[Register] |= 1 << Queue;
        Loads[Queue].push_back({Issued[Queue], Register});
      }
    }
  }

  /// True if it is a wait for a new round trip to LDS: results that were asked for before the last
  /// such wait travel with those that it waited for.
  bool wait(const QueueNote &Note) {
    bool IsNewTrip = false;
    for (auto [Queue, Limit] : enumerate(Note.WaitsUntil)) {
      if (!Limit)
        continue;
      auto *Next = Loads[Queue].begin();
      for (; Next != Loads[Queue].end() && Next->Ticket + *Limit <= Issued[Queue]; ++Next) {
        Awaited[Next->Register] &= ~(1 << Queue);
        IsNewTrip |= Queue == LdsQueue && Next->Ticket > IssuedAtLastTrip;
      }
      Loads[Queue].erase(Loads[Queue].begin(), Next);
    }
    if (IsNewTrip)
      IssuedAtLastTrip = Issued[LdsQueue];
    return IsNewTrip;
  }

  struct Load {
    uint64_t Ticket;
    RegisterId Register;
  };
  /// For each register, a bit for each queue that still owes it a value.
  std::array<uint8_t, RegisterIdCount> Awaited{};
  std::array<Halves, RegisterIdCount> LoadedHalves{};
  std::array<SmallVector<Load, 16>, QueueCount> Loads;
  std::array<uint64_t, QueueCount> Issued{};
  uint64_t IssuedAtLastTrip = 0;
};

struct PendingLoadCheck : WaveObserver<PendingLoads> {
  using WaveObserver::WaveObserver;

  void issue(Wave &W, const Instruction &I) override {
    const auto &Note = noteOn<QueueNote>(I, W.Gpu);
    PendingLoads &Loads = States[W.Index];
    if (std::optional<RegisterId> Early = Loads.usedEarly(W, I, Note))
      W.fail(registerName(*Early) + " is used before the wait for its load", Fault::Compiler);
    else if (Note.Waits)
      Total.LdsRoundTrips += Loads.wait(Note);
    else if (Note.Joins && !StringRef(I.Name).starts_with("flat_"))
      Loads.issue(I, Note, Note.Joins);
  }

  /// The result of a flat load comes through the queues that its addresses choose.
  void access(Wave &W, const Instruction &I, const MemoryUse &Use) override {
    if (Use.Kind != Space::Flat)
      return;
    unsigned Answering = 0;
    for (unsigned Lane : W.activeLanes())
      Answering |= 1 << (Use.spaceOf(Lane) == Space::Lds ? LdsQueue : VectorQueue);
    States[W.Index].issue(I, noteOn<QueueNote>(I, W.Gpu), Answering);
  }
};

} // namespace

std::unique_ptr<Observer> checkPendingLoads(Counts &Total) {
  return std::make_unique<PendingLoadCheck>(Total);
}

} // namespace wavefold::executor
