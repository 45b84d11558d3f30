// The distances that the hardware needs between some instructions, and does not keep by itself.
#pragma once

#include "executor/Instruction.h"
#include "executor/Processor.h"

#include <array>

namespace wavefold::executor {

/// Sets what I needs of the instructions before it, and what it leaves to those after it.
void describeWaitStates(Instruction &I, const Processor &Gpu);

class WaitStates {
public:
  /// Notes that the wave issues I. Gives the need that is not met, or null.
  const WaitStateNeed *issue(const Instruction &I) {
    for (const WaitStateNeed &Need : I.Needs)
      if (isTooClose(Need))
        return &Need;
    Clock += std::max(I.IdleStates, 1u);
    bool IsVector = I.Kind == InstructionKind::Vector;
    for (RegisterId Register : I.Writes)
      Written[Register] = IsVector ? Clock << 1 | I.WritesPart : 0;
    if (IsVector && !I.Writes.empty())
      VectorWroteExec = I.Writes.back() == Exec;
    Vectors += IsVector;
    if (I.AwaitsVectorResults)
      Late = {};
    if (I.IsTranscendental)
      Late = {LateResult{&I, Vectors}, Late.front()};
    return nullptr;
  }

private:
  bool isTooClose(const WaitStateNeed &Need) const {
    if (Need.After == WaitStateNeed::LastVectorInstruction)
      return VectorWroteExec;
    if (Need.After == WaitStateNeed::Transcendental)
      return llvm::any_of(Late, [&](const LateResult &Each) {
        return Each.Of && Vectors - Each.Since < Need.States &&
               llvm::is_contained(Each.Of->Writes, Need.Register);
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
};

} // namespace wavefold::executor
