#include "executor/Step.h"

#include "executor/Units.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// Whether an arithmetic instruction gives other results once some bits of a source are flipped.
bool dependsOn(Wave &W, const Instruction &I, RegisterId Source, uint32_t Bits) {
  auto Attempt = [&](uint32_t Flipped) {
    auto Trial = std::make_unique<Wave>(W);
    Trial->Scalars[Source] ^= Flipped;
    I.Execute(*Trial, I);
    std::vector<uint32_t> Results = {Trial->Scalars[Scc]};
    for (RegisterId Register : I.Writes) {
      if (Register < FirstVectorId)
        Results.push_back(Trial->Scalars[Register]);
      else
        append_range(Results, Trial->vector(Register - FirstVectorId));
    }
    return Results;
  };
  return Attempt(0) != Attempt(Bits);
}

/// The compiler may load more than the program asked for, so only a use of stale bytes is wrong.
void checkStaleWords(Wave &W, const Instruction &I) {
  bool IsScalar = I.Kind == InstructionKind::Scalar || I.Kind == InstructionKind::Branch;
  bool Computes = !I.Queues && I.Kind != InstructionKind::Memory;
  for (const StaleWord &Each : W.Stale)
    if (is_contained(I.Reads, Each.Register) && (IsScalar || W.exec()) &&
        (Each.Bits == ~0u || !Computes || dependsOn(W, I, Each.Register, Each.Bits)))
      W.fail(registerName(Each.Register) +
             " may be stale, as a scalar load took what this launch had written " +
             W.Global.describe(Each.Address));
  erase_if(W.Stale, [&](const StaleWord &Each) { return is_contained(I.Writes, Each.Register); });
}

} // namespace

void step(Wave &W, const Instruction &I, Counts &Total) {
  if (const WaitStateNeed *Missing = W.WaitStateCheck.issue(I))
    return W.fail(Missing->str(), Fault::Compiler);
  if (std::optional<RegisterId> Early = W.Loads.usedEarly(I))
    return W.fail(registerName(*Early) + " is used before the wait for its load", Fault::Compiler);
  if (!W.Stale.empty())
    checkStaleWords(W, I);

  W.Answering = I.Queues;
  if (W.IndexMode && I.Kind == InstructionKind::Vector)
    executeInIndexMode(W, I);
  else
    I.Execute(W, I);
  if (I.Queues)
    W.Loads.issue(I, W.Answering);
  else if (I.Waits)
    Total.LdsRoundTrips += W.Loads.wait(I);
  Total.add(I);
}

} // namespace wavefold::executor
