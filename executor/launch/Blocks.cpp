#include "executor/launch/Blocks.h"

#include "executor/instructions/Units.h"
#include "executor/observers/Observers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {

char Fault::ID;

void Fault::log(raw_ostream &Out) const {
  Out << Reason;
  if (At)
    Out << ": '" << At->Text << "' at 0x" << utohexstr(At->Offset, true);
  Out << ", in " << Wave;
}

namespace {

/// After this many turns in which the waves only read what they had read before, a block is stuck.
constexpr unsigned MaxIdleTurns = 1 << 15;
constexpr unsigned StepsBetweenReports = 1 << 16;

std::optional<Fault::Place> placeOf(const Instruction *I) {
  return I ? std::optional(Fault::Place{I->Text, I->Offset}) : std::nullopt;
}

void step(Wave &W, const Instruction &I) {
  for (const auto &Each : W.Observers)
    Each->issue(W, I);
  if (W.State == Wave::Failed)
    return;
  if (W.IndexMode && I.Kind == InstructionKind::Vector)
    executeInIndexMode(W, I);
  else
    I.Execute(W, I);
}

class Scheduler {
public:
  Scheduler(Dispatch &Started, const RunOptions &Options) : Started(Started), Options(Options) {
    for (ObserverFactory *Create : StandardObservers)
      Observers.push_back(Create(Total));
    if (Options.CreateObserver)
      Observers.push_back(Options.CreateObserver());
  }

  Expected<Counts> run() {
    for (; Block < std::min(Started.blocks().volume(), Options.MaxBlocks); ++Block)
      if (Error Failure = runBlock())
        return Failure;
    return Total;
  }

private:
  Error runBlock();
  const Instruction *advance(Wave &W);

  Dispatch &Started;
  const RunOptions &Options;
  std::vector<Wave> Waves;
  Counts Total;
  std::vector<std::unique_ptr<Observer>> Observers;
  uint64_t Block = 0, Steps = 0, LastStep = 0;
};

/// Runs a wave until it ends, fails, polls or reaches a barrier. Gives its last instruction.
const Instruction *Scheduler::advance(Wave &W) {
  const Instruction *I = nullptr;
  for (W.State = Wave::Running; W.State == Wave::Running;) {
    I = Started.instructionAt(W.Pc);
    if (!I && Options.Redirect)
      I = Started.instructionAt(W.Pc = Options.Redirect(W.Pc));
    if (!I) {
      W.fail("a jump out of the code, to 0x" + utohexstr(W.Pc, true));
      break;
    }
    W.Pc += I->Size;
    if (!I->Execute)
      W.failAsUnsupported("unknown instruction");
    else if (Steps++ == LastStep)
      W.fail("the step limit was reached", Fault::StepLimit);
    else
      step(W, *I);
    if (Steps % StepsBetweenReports == 0 && Options.ReportProgress)
      Options.ReportProgress(Block);
  }
  return I;
}

Error Scheduler::runBlock() {
  Dim3 Grid = Started.blocks();
  Dim3 BlockId = Grid.position(Options.Backwards ? Grid.volume() - 1 - Block : Block);
  LocalMemory Lds(Started.ldsSize(), 0, Options.Unwritten);
  Started.startBlock(BlockId, Lds, Waves);
  for (Wave &W : Waves) {
    W.FromInactiveLane = Options.FromInactiveLane;
    W.Observers = Observers;
  }
  for (const auto &Each : Observers)
    Each->startBlock(Waves.size());
  LastStep = SaturatingAdd(Steps, Started.Shape.StepLimit);

  auto AnyIs = [&](Wave::States State) {
    return any_of(Waves, [&](const Wave &W) { return W.State == State; });
  };
  unsigned IdleTurns = 0;
  // Each round resumes the waves in one state. A barrier does not wait for ended waves.
  for (Wave::States Resumed = Wave::Running; AnyIs(Resumed);
       Resumed = AnyIs(Wave::Polling) ? Wave::Polling : Wave::AtBarrier) {
    if (Resumed == Wave::AtBarrier)
      for (const auto &Each : Observers)
        Each->passBarrier();
    for (size_t Turn = 0; Turn < Waves.size(); ++Turn) {
      Wave &W = Waves[Options.Backwards ? Waves.size() - 1 - Turn : Turn];
      if (W.State != Resumed)
        continue;
      const Instruction *Last = advance(W);
      IdleTurns = W.State == Wave::Polling && W.pollsWithoutChange() ? IdleTurns + 1 : 0;
      if (IdleTurns == MaxIdleTurns)
        W.failAsUnsupported(
            "the block keeps waiting for a later block or the host, which cannot run meanwhile");
      if (W.State == Wave::Failed)
        return make_error<Fault>(W.Blame, W.Failure, placeOf(Last),
                                 "wave " + utostr(W.Index) + " of block " + BlockId.str());
    }
  }
  return Error::success();
}

} // namespace

Expected<Counts> runBlocks(Dispatch &Started, const RunOptions &Options) {
  return Scheduler(Started, Options).run();
}

} // namespace wavefold::executor
