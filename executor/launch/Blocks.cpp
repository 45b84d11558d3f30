#include "executor/launch/Blocks.h"

#include "executor/instructions/Units.h"
#include "executor/observers/Observers.h"

#include "llvm/ADT/StringExtras.h"

#include <list>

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
/// The same for one turn of a block that others run beside, and for the turns of all those blocks.
constexpr unsigned IdleTurnsOfVisit = 1, MaxIdleRounds = 64;
constexpr unsigned StepsBetweenReports = 1 << 16, StepsOfLongBlock = 320 * StepsBetweenReports;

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

/// Holds one block at a time.
class Seat {
public:
  Seat(Dispatch &Started, const RunOptions &Options, Counts &Total)
      : Started(Started), Options(Options) {
    for (ObserverFactory *Create : StandardObservers)
      Observers.push_back(Create(Total));
    if (Options.CreateObserver)
      Observers.push_back(Options.CreateObserver());
  }

  void start(uint64_t Number);
  /// Runs until the block has ended, or its waves have only polled for \p Patience turns.
  Error resume(unsigned Patience);
  bool hasEnded() const { return !anyIs(Wave::Polling); }
  Error failAsStuck(const char *Awaited) const;

  /// Whether the last resume() did more than poll.
  bool HasAdvanced = false;

private:
  bool anyIs(Wave::States State) const {
    return any_of(Waves, [&](const Wave &W) { return W.State == State; });
  }
  void advance(Wave &W);
  Error fault(Fault::Blames Blame, const std::string &Reason) const;

  Dispatch &Started;
  const RunOptions &Options;
  std::vector<std::unique_ptr<Observer>> Observers;
  LocalMemory Lds;
  std::vector<Wave> Waves;
  Dim3 BlockId;
  uint64_t Done = 0, Steps = 0, FirstStep = 0;
  /// What ran last.
  const Instruction *Last = nullptr;
  unsigned LastWave = 0;
};

void Seat::start(uint64_t Number) {
  Dim3 Grid = Started.blocks();
  uint64_t Block = Options.Backwards ? Grid.volume() - 1 - Number : Number;
  std::tie(Done, BlockId, FirstStep) = std::tuple(Number, Grid.position(Block), Steps);
  Lds = LocalMemory(Started.ldsSize(), 0, Options.Unwritten);
  Started.startBlock(BlockId, Lds, Waves);
  for (Wave &W : Waves) {
    W.Block = Block;
    W.Inactive = Options.Inactive;
    W.Observers = Observers;
    if (Options.TakeUp)
      W.TakeUp = Options.TakeUp;
  }
  for (const auto &Each : Observers)
    Each->startBlock(Waves.size());
}

/// Runs a wave until it ends, fails, polls or reaches a barrier.
void Seat::advance(Wave &W) {
  const Instruction *I = nullptr;
  uint64_t LastStep = SaturatingAdd(FirstStep, Started.Shape.StepLimit);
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
    if (Steps % StepsBetweenReports != 0)
      continue;
    if (Options.ReportProgress)
      Options.ReportProgress(Done);
    if (Steps - FirstStep >= StepsOfLongBlock)
      W.raise({Doubt::LongBlock, *I, [&] {
                 return "block " + BlockId.str() +
                        " has executed 20 million instructions, and may never end";
               }});
  }
  std::tie(Last, LastWave) = std::pair(I, W.Index);
}

Error Seat::resume(unsigned Patience) {
  HasAdvanced = false;
  unsigned IdleTurns = 0;
  // Each round resumes the waves in one state. A barrier does not wait for ended waves.
  for (Wave::States Resumed = anyIs(Wave::Polling) ? Wave::Polling : Wave::Running; anyIs(Resumed);
       Resumed = anyIs(Wave::Polling) ? Wave::Polling : Wave::AtBarrier) {
    if (Resumed == Wave::AtBarrier)
      for (const auto &Each : Observers)
        Each->passBarrier();
    for (size_t Turn = 0; Turn < Waves.size(); ++Turn) {
      Wave &W = Waves[Options.Backwards || Options.LastWaveFirst ? Waves.size() - 1 - Turn : Turn];
      if (W.State != Resumed)
        continue;
      advance(W);
      if (W.State == Wave::Failed)
        return fault(W.Blame, W.Failure);
      IdleTurns = W.State == Wave::Polling && W.pollsWithoutChange() ? IdleTurns + 1 : 0;
      HasAdvanced |= IdleTurns == 0;
    }
    if (IdleTurns >= Patience)
      break;
  }
  return Error::success();
}

Error Seat::fault(Fault::Blames Blame, const std::string &Reason) const {
  return make_error<Fault>(Blame, Reason, placeOf(Last),
                           "wave " + utostr(LastWave) + " of block " + BlockId.str());
}

Error Seat::failAsStuck(const char *Awaited) const {
  return fault(Fault::Executor, "the block keeps waiting for " + std::string(Awaited) +
                                    ", which cannot run meanwhile");
}

Error runInOrder(Dispatch &Started, const RunOptions &Options, Counts &Total) {
  Seat Only(Started, Options, Total);
  for (uint64_t Block = 0; Block < std::min(Started.blocks().volume(), Options.MaxBlocks);
       ++Block) {
    Only.start(Block);
    if (Error Failure = Only.resume(MaxIdleTurns))
      return Failure;
    if (!Only.hasEnded())
      return Only.failAsStuck("a later block or the host");
  }
  return Error::success();
}

Error runTogether(Dispatch &Started, const RunOptions &Options, Counts &Total) {
  std::list<Seat> Seats;
  for (uint64_t Block = 0; Block < Started.blocks().volume(); ++Block)
    Seats.emplace_back(Started, Options, Total).start(Block);
  for (unsigned IdleRounds = 0; !Seats.empty(); ++IdleRounds) {
    if (IdleRounds > MaxIdleRounds)
      return Seats.front().failAsStuck("a block that has ended or the host");
    for (Seat &Each : Seats) {
      if (Error Failure = Each.resume(IdleTurnsOfVisit))
        return Failure;
      IdleRounds = Each.HasAdvanced ? 0 : IdleRounds;
    }
    Seats.remove_if([](const Seat &Each) { return Each.hasEnded(); });
  }
  return Error::success();
}

} // namespace

Expected<Counts> runBlocks(Dispatch &Started, const RunOptions &Options) {
  Counts Total;
  if (Error Failure =
          (Started.Shape.IsCooperative ? runTogether : runInOrder)(Started, Options, Total))
    return Failure;
  return Total;
}

} // namespace wavefold::executor
