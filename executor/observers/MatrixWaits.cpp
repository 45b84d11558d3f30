#include "executor/observers/MatrixWaits.h"

#include "executor/instructions/MatrixShape.h"

using namespace llvm;

namespace wavefold::executor {

static bool overlap(const Operand &A, const Operand &B) {
  return A.Kind == Operand::Vector && B.Kind == Operand::Vector &&
         A.Register < B.Register + B.Words && B.Register < A.Register + A.Words;
}

unsigned MatrixWaits::statesNeeded(const Product &Earlier, const Instruction &I, bool IsMatrix) {
  const Operand &Result = Earlier.Of->Operands[0];
  auto UsesResult = [&](const Operand &Each) { return overlap(Each, Result); };
  ArrayRef<Operand> Operands = I.Operands;
  if (any_of(IsMatrix ? Operands.slice(1, 2) : Operands, UsesResult))
    return Earlier.ForResult;
  // The whole of D is forwarded to the next sum at once.
  if (IsMatrix)
    return UsesResult(Operands[3]) && Operands[3].Register != Result.Register &&
                   I.Name == Earlier.Of->Name
               ? Earlier.ForSum
               : 0;
  return I.Kind == InstructionKind::Vector && I.Results != 0 &&
                 overlap(Operands[0], Earlier.Of->Operands[3])
             ? Earlier.ForSource
             : 0;
}

std::optional<std::string> MatrixWaits::check(const Instruction &I, bool IsMatrix, uint64_t Clock,
                                              const Processor &Gpu) {
  if (Gpu.Generation != 9) {
    if (IsMatrix && !Running.empty() && statesNeeded(Running.back(), I, IsMatrix))
      return "a missing wait state: a vector instruction must come between a matrix product and "
             "another that multiplies its result";
    if (I.Kind == InstructionKind::Vector)
      Running.assign(IsMatrix, {&I, Clock, 1, 0, 0});
    return std::nullopt;
  }

  erase_if(Running, [&](const Product &Each) { return Clock - Each.Issued > Each.ForResult; });
  for (const Product &Each : Running)
    if (unsigned Needed = statesNeeded(Each, I, IsMatrix); Clock - Each.Issued <= Needed)
      return "a missing wait state: " + std::to_string(Needed) + " must follow '" + Each.Of->Text +
             "'";
  if (!IsMatrix || Gpu.MatrixCore == Processor::Unchecked)
    return std::nullopt;

  // From gfx942 on, floats take another path than the narrow types, which are twice as fast.
  MatrixShape Shape = *MatrixShape::of(I, Gpu);
  bool IsNewer = Gpu.MatrixCore != Processor::Gfx90a, IsFloat = Shape.Input == MatrixShape::Float;
  unsigned Passes = Shape.Side / 2 >> (IsNewer && !IsFloat && Shape.Blocks == 1);
  if (IsNewer && IsFloat)
    Running.push_back({&I, Clock, Passes + 2, Passes, 0});
  else
    Running.push_back({&I, Clock, Passes + 3 + (Gpu.MatrixCore == Processor::Gfx950 && Passes != 2),
                       Passes + IsNewer, Passes - 1});
  return std::nullopt;
}

} // namespace wavefold::executor
