// Stops a wave that issues an instruction too soon after another. The distances follow the tables of
// wait states in AMD's ISA guides, and LLVM's GCNHazardRecognizer.
#include "executor/instructions/Dpp.h"
#include "executor/instructions/MatrixShape.h"
#include "executor/observers/MatrixWaits.h"
#include "executor/observers/Observers.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// The wait states that must pass between an earlier write of a register and an instruction.
struct WaitStateNeed {
  RegisterId Register;
  unsigned States;
  enum Causes { VectorWrite, PartialWrite, LastVectorInstruction, Transcendental } After;

  /// Says that they are missing.
  std::string str() const {
    if (After == LastVectorInstruction)
      return "a missing wait state: another vector instruction must come between v_cmpx and this";
    if (After == Transcendental)
      return "a missing wait: s_waitcnt_depctr must follow the transcendental instruction that "
             "wrote " +
             registerName(Register);
    return ("a missing wait state: " + Twine(States) + " must follow the " +
            (After == PartialWrite ? "partial" : "vector") + " write of " + registerName(Register))
        .str();
  }
};

bool writesPart(const Instruction &I) {
  if (std::optional<StringRef> Select = I.modifier("dst_sel"))
    return *Select != "DWORD";
  // op_sel has an item for each source, then one for the result.
  SmallVector<unsigned, 8> High = I.list("op_sel");
  return !High.empty() && High.size() == I.Operands.size() && High.back();
}

/// What an instruction needs of those before it, and what it leaves to those after it.
struct WaitStateNote {
  WaitStateNote(const Instruction &I, const Processor &Gpu) : IsMatrix(isMatrixProduct(I)) {
    if (I.Name == "s_nop")
      IdleStates = I.Field % (Gpu.Generation >= 12 ? 128 : 16) + 1;
    if (Gpu.PermlaneFollowsCompareLate && StringRef(I.Name).starts_with("v_permlane"))
      need({Exec}, 1, WaitStateNeed::LastVectorInstruction);
    if (Gpu.TranscendentalDelay)
      describeTranscendentals(I, Gpu);
    if (Gpu.Generation > 9)
      return;

    SmallVector<RegisterId> Scalars, Vectors;
    for (RegisterId Register : I.Reads)
      (Register < FirstVectorId ? Scalars : Vectors).push_back(Register);
    if (I.Kind == InstructionKind::Memory)
      need(Scalars, 5);
    if (I.Kind != InstructionKind::Vector)
      return;
    if (IsMatrix && Gpu.MatrixCore != Processor::Unchecked) {
      need(Vectors, 2);
      need({Exec}, 4);
    }
    if (Dpp::of(I)) {
      need(Vectors, 2);
      need({Exec}, 5);
    }
    if (isAmong(I.Name, "v_readlane_b32 v_writelane_b32"))
      need(I.Operands[2].registers(), 4);
    if (Gpu.ForwardsLate)
      describeForwarding(I, Vectors);
  }

  void need(ArrayRef<RegisterId> Registers, unsigned States,
            WaitStateNeed::Causes After = WaitStateNeed::VectorWrite) {
    for (RegisterId Register : Registers)
      Needs.push_back({Register, States, After});
  }

  /// gfx942 and gfx950 forward results between vector instructions in fewer cases.
  void describeForwarding(const Instruction &I, ArrayRef<RegisterId> Vectors) {
    WritesPart = writesPart(I);
    need(Vectors, 1, WaitStateNeed::PartialWrite);
    // A lane mask may follow at once.
    bool EndsInMask = startsWithAny(I.Name, {"v_cndmask", "v_addc", "v_subb"});
    for (const Operand &Source : ArrayRef(I.Operands).drop_front(I.Results).drop_back(EndsInMask))
      if (Source.Kind == Operand::Scalar)
        need(Source.registers(), 2);
    if (isAmong(I.Name, "v_readlane_b32 v_readfirstlane_b32"))
      need(Vectors, 1);
    if (isAmong(I.Name, "v_readlane_b32 v_readfirstlane_b32 v_writelane_b32"))
      need({Exec}, 4);
    if (StringRef(I.Name).starts_with("v_permlane")) {
      need(Vectors, 2);
      need({Exec}, 4);
    }
  }

  /// A result is also ready after two more of its own kind. On gfx1250, such a one need not wait.
  void describeTranscendentals(const Instruction &I, const Processor &Gpu) {
    IsTranscendental = namesTranscendental(I.Name);
    AwaitsVectorResults = I.Kind == InstructionKind::Lds || I.Kind == InstructionKind::Memory ||
                          (isAmong(I.Name, "s_waitcnt_depctr s_wait_alu") && I.Field >> 12 == 0);
    if (IsTranscendental && Gpu.Generation == 12)
      return;
    for (RegisterId Register : I.Reads)
      if (I.Kind == InstructionKind::Vector && Register >= FirstVectorId)
        need(Register, Gpu.TranscendentalDelay, WaitStateNeed::Transcendental);
  }

  SmallVector<WaitStateNeed, 2> Needs;
  unsigned IdleStates = 0;
  bool IsMatrix, WritesPart = false;
  /// Whether its result comes late, and whether it waits for all such results.
  bool IsTranscendental = false, AwaitsVectorResults = false;
};

struct RecentWrites {
  /// Notes that the wave issues I. Gives the need that is not met, or null.
  const WaitStateNeed *issue(const Instruction &I, const WaitStateNote &Note) {
    for (const WaitStateNeed &Need : Note.Needs)
      if (isTooClose(Need))
        return &Need;
    Clock += std::max(Note.IdleStates, 1u);
    bool IsVector = I.Kind == InstructionKind::Vector;
    for (RegisterId Register : I.Writes)
      Written[Register] = IsVector && !Note.IsMatrix ? Clock << 1 | Note.WritesPart : 0;
    if (IsVector && !I.Writes.empty())
      VectorWroteExec = I.Writes.back() == Exec;
    Vectors += IsVector;
    if (Note.AwaitsVectorResults)
      Late = {};
    if (Note.IsTranscendental)
      Late = {LateResult{&I, Vectors}, Late.front()};
    return nullptr;
  }

  bool isTooClose(const WaitStateNeed &Need) const {
    if (Need.After == WaitStateNeed::LastVectorInstruction)
      return VectorWroteExec;
    if (Need.After == WaitStateNeed::Transcendental)
      return any_of(Late, [&](const LateResult &Each) {
        return Each.Of && Vectors - Each.Since < Need.States &&
               is_contained(Each.Of->Writes, Need.Register);
      });
    uint64_t Write = Written[Need.Register];
    return Clock - (Write >> 1) < Need.States &&
           (Need.After == WaitStateNeed::VectorWrite || Write & 1);
  }

  /// It starts later than any need looks back.
  uint64_t Clock = 16;
  /// Twice the time of the last write by a vector instruction, plus one if that was partial.
  std::array<uint64_t, RegisterIdCount> Written{};
  bool VectorWroteExec = false;
  struct LateResult {
    const Instruction *Of = nullptr;
    uint64_t Since = 0;
  };
  /// The last two transcendental instructions, and how many vector ones the wave had issued by then.
  std::array<LateResult, 2> Late;
  uint64_t Vectors = 0;
  MatrixWaits Products;
};

struct WaitStateCheck : WaveObserver<RecentWrites> {
  using WaveObserver::WaveObserver;

  void issue(Wave &W, const Instruction &I) override {
    const auto &Note = noteOn<WaitStateNote>(I, W.Gpu);
    Total.WaitStates += Note.IdleStates;
    RecentWrites &Recent = States[W.Index];
    if (auto Missing = Recent.Products.issue(I, Note.IsMatrix, Recent.Clock, W.Gpu))
      W.fail(*Missing, Fault::Compiler);
    if (const WaitStateNeed *Missing = Recent.issue(I, Note))
      W.fail(Missing->str(), Fault::Compiler);
  }
};

} // namespace

std::unique_ptr<Observer> checkWaitStates(Counts &Total) {
  return std::make_unique<WaitStateCheck>(Total);
}

} // namespace wavefold::executor
