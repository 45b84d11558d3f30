#include "executor/runtime/Replay.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {

Replay::Replay(Device &Gpu, Progress &Status, std::string Title, const Module &Ours,
               const Kernel &Entry, const Launch &Shape, const void *const *Arguments,
               bool KeepsMemory)
    : Gpu(Gpu), Title(std::move(Title)), Ours(Ours), Status(Status), Entry(Entry), Shape(Shape),
      Arguments(Arguments) {
  Gpu.Memory.Saved = KeepsMemory ? &Spare : nullptr;
}

Outcome Replay::execute(const Module &Code, const Kernel &Which, RunOptions Options,
                        uint64_t StepLimit) {
  Shape.StepLimit = StepLimit;
  Dispatch Started(Code.Code, Code.address(), Which, Shape, Gpu.Memory);
  if (Error Failure = Started.prepare(Arguments, Gpu.Requests.address()))
    Gpu.stop(FoundFault,
             Title + ": only the other build is refused: " + toString(std::move(Failure)));
  Options.MaxBlocks = std::min(Gpu.Options.MaxBlocks, Started.blocks().volume());
  Options.LastWaveFirst = LastWaveFirst;
  Options.ReportProgress = [&](uint64_t Done) {
    Status.update([&] {
      return "block " + utostr(Done + 1) + " of " + utostr(Options.MaxBlocks) +
             (&Code == &Ours ? " in " : " in the other build's ") + Title;
    });
  };
  if (!Options.TakeUp)
    Options.TakeUp = [](const Doubt &) { return true; };
  Gpu.Requests.reset();
  Outcome Result;
  handleAllErrors(runBlocks(Started, Options).moveInto(Result.Executed),
                  [&](const Fault &Reason) { Result.Stopped = Reason; });
  Result.Output = std::move(Gpu.Requests.Output);
  Status.clear();
  return Result;
}

const Outcome &Replay::runFirst(RunOptions Options) {
  Spare.restore();
  FirstDigest.reset();
  HoldsFirstResult = true;
  return First = execute(Ours, Entry, std::move(Options));
}

bool Replay::differsWith(RunOptions Options) {
  // Other values may keep a loop from ending.
  constexpr uint64_t SpareSteps = 10'000'000;
  if (!FirstDigest)
    FirstDigest = Spare.digestOfChanges();
  Spare.restore();
  Outcome Again = execute(Ours, Entry, std::move(Options), 4 * First.Executed.total() + SpareSteps);
  HoldsFirstResult = First.Stopped || Again.Stopped
                         ? First.Stopped && Again.Stopped
                         : Again.Output == First.Output && Spare.digestOfChanges() == FirstDigest;
  return !HoldsFirstResult;
}

void Replay::putBack() {
  if (!HoldsFirstResult)
    differsWith({});
}

Outcome Replay::runOther(const Module &Code, const Kernel &Which, RunOptions Options) {
  Spare.exchange();
  Outcome Theirs = execute(Code, Which, std::move(Options));
  Spare.exchange();
  return Theirs;
}

} // namespace wavefold::runtime
