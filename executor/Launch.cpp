#include "executor/Launch.h"

#include "executor/Abi.h"
#include "executor/Step.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// Runs a wave until it ends, polls or reaches a barrier.
Error advance(Wave &W, const CodeObject &Code, uint64_t &StepsLeft, Counts &Total) {
  for (W.State = Wave::Running; W.State == Wave::Running;) {
    uint64_t Address = W.Pc;
    const Instruction *I = Code.instructionAt(Address);
    if (!I)
      return createStringError("a jump out of the code, to 0x" + utohexstr(Address, true));
    W.Pc += I->Size;
    if (!I->Execute)
      W.fail("unknown instruction");
    else if (StepsLeft-- == 0)
      W.fail("the step limit was reached");
    else
      step(W, *I, Total);
    if (W.State == Wave::Failed)
      return createStringError(W.Failure + ": '" + I->Text + "' at 0x" +
                               utohexstr(Address - CodeObject::Base, true));
  }
  return Error::success();
}

Error runBlock(const CodeObject &Code, Dispatch &Started, Dim3 BlockId, uint64_t StepsLeft,
               Counts &Total) {
  LocalMemory Lds(Started.ldsSize(), 0);
  std::vector<std::unique_ptr<Wave>> Waves = Started.startBlock(BlockId, Lds);
  WriteLog &Writes = Waves.front()->Global.Writes;
  Writes.startBlock(Waves.size());
  auto AnyIs = [&](Wave::States State) {
    return any_of(Waves, [&](const auto &W) { return W->State == State; });
  };
  // Each round resumes the waves in one state. A barrier does not wait for ended waves.
  for (Wave::States Resumed = Wave::Running; AnyIs(Resumed);
       Resumed = AnyIs(Wave::Polling) ? Wave::Polling : Wave::AtBarrier) {
    if (Resumed == Wave::AtBarrier)
      Writes.passBarrier();
    for (auto &W : Waves)
      if (W->State == Resumed)
        if (Error Failure = advance(*W, Code, StepsLeft, Total))
          return createStringError(toString(std::move(Failure)) + ", in wave " + Twine(W->Index) +
                                   " of block " + BlockId.str());
  }
  return Error::success();
}

} // namespace

std::string Dim3::str() const { return (Twine(X) + "," + Twine(Y) + "," + Twine(Z)).str(); }

Expected<Counts> run(const CodeObject &Code, StringRef KernelName, const Launch &Shape,
                     ArrayRef<Argument> Arguments) {
  auto Found = Code.kernels().find(KernelName);
  if (Found == Code.kernels().end())
    return createStringError("no kernel is named '" + KernelName + "'; there are " +
                             join(Code.kernels().keys(), ", "));
  Dispatch Started(Code, Found->second, Shape);
  if (Error Failure = Started.prepare(Arguments))
    return Failure;
  Counts Total;
  Dim3 Blocks = Started.blocks();
  for (uint64_t Index = 0; Index < Blocks.volume(); ++Index)
    if (Error Failure = runBlock(Code, Started, Blocks.position(Index), Shape.StepLimit, Total))
      return Failure;
  return Total;
}

Counts staticCounts(const CodeObject &Code, const Kernel &Which) {
  Counts Total;
  for (uint64_t Offset = 0; Offset < Which.CodeSize;) {
    const Instruction &I = *Code.instructionAt(Which.Entry + Offset);
    Total.add(I);
    Offset += std::max(I.Size, 4u); // An invalid encoding has no size.
  }
  return Total;
}

} // namespace wavefold::executor
