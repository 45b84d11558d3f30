// After the tables of wait states in AMD's ISA guides, and LLVM's GCNHazardRecognizer.
#include "executor/WaitStates.h"

#include "executor/Dpp.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

void need(Instruction &I, ArrayRef<RegisterId> Registers, unsigned States,
          WaitStateNeed::Causes After = WaitStateNeed::VectorWrite) {
  for (RegisterId Register : Registers)
    I.Needs.push_back({Register, States, After});
}

bool writesPart(const Instruction &I) {
  if (std::optional<StringRef> Select = I.modifier("dst_sel"))
    return *Select != "DWORD";
  // op_sel has an item for each source, then one for the result.
  SmallVector<unsigned, 8> High = I.list("op_sel");
  return !High.empty() && High.size() == I.Operands.size() && High.back();
}

/// gfx942 and gfx950 forward results between vector instructions in fewer cases.
void describeForwarding(Instruction &I, ArrayRef<RegisterId> Vectors) {
  I.WritesPart = writesPart(I);
  need(I, Vectors, 1, WaitStateNeed::PartialWrite);
  // A lane mask may follow at once.
  bool EndsInMask = startsWithAny(I.Name, {"v_cndmask", "v_addc", "v_subb"});
  for (const Operand &Source : ArrayRef(I.Operands).drop_front(I.Results).drop_back(EndsInMask))
    if (Source.Kind == Operand::Scalar)
      need(I, Source.registers(), 2);
  if (isAmong(I.Name, "v_readlane_b32 v_readfirstlane_b32"))
    need(I, Vectors, 1);
  if (isAmong(I.Name, "v_readlane_b32 v_readfirstlane_b32 v_writelane_b32"))
    need(I, {Exec}, 4);
  if (StringRef(I.Name).starts_with("v_permlane")) {
    need(I, Vectors, 2);
    need(I, {Exec}, 4);
  }
}

/// A result is ready after six more vector instructions, or two more of its own kind.
void describeTranscendentals(Instruction &I) {
  I.IsTranscendental =
      startsWithAny(I.Name, {"v_exp", "v_log", "v_rcp", "v_rsq", "v_sqrt", "v_sin", "v_cos"});
  I.AwaitsVectorResults = I.Kind == InstructionKind::Lds || I.Kind == InstructionKind::Memory ||
                          (I.Name == "s_waitcnt_depctr" && I.Field >> 12 == 0);
  for (RegisterId Register : I.Reads)
    if (I.Kind == InstructionKind::Vector && Register >= FirstVectorId)
      need(I, Register, 6, WaitStateNeed::Transcendental);
}

} // namespace

void describeWaitStates(Instruction &I, const Processor &Gpu) {
  if (I.Name == "s_nop")
    I.IdleStates = I.Field % (Gpu.Generation >= 12 ? 128 : 16) + 1;
  if (Gpu.PermlaneFollowsCompareLate && StringRef(I.Name).starts_with("v_permlane"))
    need(I, {Exec}, 1, WaitStateNeed::LastVectorInstruction);
  if (Gpu.TranscendentalsAreLate)
    describeTranscendentals(I);
  if (Gpu.Generation > 9)
    return;

  SmallVector<RegisterId> Scalars, Vectors;
  for (RegisterId Register : I.Reads)
    (Register < FirstVectorId ? Scalars : Vectors).push_back(Register);
  if (I.Kind == InstructionKind::Memory)
    need(I, Scalars, 5);
  if (I.Kind != InstructionKind::Vector)
    return;
  if (Dpp::of(I)) {
    need(I, Vectors, 2);
    need(I, {Exec}, 5);
  }
  if (isAmong(I.Name, "v_readlane_b32 v_writelane_b32"))
    need(I, I.Operands[2].registers(), 4);
  if (Gpu.ForwardsLate)
    describeForwarding(I, Vectors);
}

std::string WaitStateNeed::str() const {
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

} // namespace wavefold::executor
