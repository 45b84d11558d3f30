#include "executor/runtime/CheckedLaunch.h"

#include "executor/runtime/Difference.h"
#include "executor/runtime/OpenValues.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// What lasts from launch to launch.
struct History {
  explicit History(Device &Gpu) : Other(Gpu) {}
  OtherBuild Other;
  Progress Status;
  uint64_t Launches = 0;
  std::map<const Kernel *, KernelRecord> Records;
};

KernelRecord &recordOf(History &Past, const CodeObject &Code, const Kernel &Entry) {
  auto [Known, IsNew] = Past.Records.try_emplace(&Entry);
  for (uint64_t Offset = 0; IsNew && Offset < Entry.CodeSize;) {
    const Instruction *I = Code.instructionAt(Entry.Entry + Offset);
    Known->second.ComparesAndSwaps |= I && StringRef(I->Name).contains("cmpswap");
    Offset += std::max(I ? I->Size : 0, 4u);
  }
  return Known->second;
}

void print(const Printed &Output) {
  fwrite(Output[0].data(), 1, Output[0].size(), stdout);
  fwrite(Output[1].data(), 1, Output[1].size(), stderr);
}

class CheckedLaunch {
public:
  CheckedLaunch(Device &Gpu, History &Past, const DeviceSymbol &Symbol, const Launch &Shape,
                const void *const *Arguments)
      : Gpu(Gpu), Past(Past), Symbol(Symbol), Ours(Gpu.load(*Symbol.Owner)),
        Entry(codeOf(Gpu, Symbol)), Arguments(Arguments),
        Planned(Ours.Code, Ours.address(), Entry, Shape, Gpu.Memory),
        Record(recordOf(Past, Ours.Code, Entry)),
        Runs(Gpu, Past.Status,
             "launch " + utostr(++Past.Launches) + ", of '" + sourceName(Symbol.Name) + "'", Ours,
             Entry, Shape, Arguments,
             !Gpu.Options.Against.empty() || Planned.ldsSize() != 0 || Record.ComparesAndSwaps) {}

  void run();

private:
  unsigned runOurs();
  bool takeUp(const Module &Code, const Doubt &Raised);
  void compare(KernelFigures &Figures);
  std::vector<uint64_t> pointerArguments() const;
  std::string titleFor(const Module &Code) const {
    return Runs.Title + (&Code == &Ours ? ": " : ", in the other build: ");
  }
  [[noreturn]] void stop(const Module &Code, const Outcome &Faulty);

  Device &Gpu;
  History &Past;
  const DeviceSymbol &Symbol;
  const Module &Ours;
  const Kernel &Entry;
  const void *const *Arguments;
  Dispatch Planned;
  KernelRecord &Record;
  Replay Runs;
  std::optional<Overruns> PastTheEnd;
  /// Describes the first use of a stale value.
  std::string StaleUse;
};

void CheckedLaunch::run() {
  KernelFigures Figures;
  Figures.UnfinishedLaunches = 1;
  Gpu.Log.add(stemOf(Symbol.Name), Figures);
  Figures.Races = runOurs();
  print(Runs.First.Output);
  Figures.UnfinishedLaunches = -1;
  Figures.Launches = 1;
  Figures.ShortenedLaunches =
      Planned.blocks().volume() > Gpu.Options.MaxBlocks && !Planned.Shape.IsCooperative;
  Figures.Program = Runs.First.Executed;
  if (!Gpu.Options.Against.empty())
    compare(Figures);
  Gpu.Log.add(stemOf(Symbol.Name), Figures);
  Past.Status.endLaunch([&] { return "finished " + Runs.Title; });
}

/// Gives the number of races that it has reported.
unsigned CheckedLaunch::runOurs() {
  UnwrittenReads Unwritten;
  RaceLog Seen = {{}, Record.Flags};
  RunOptions Options;
  Options.Unwritten = &Unwritten;
  Options.TakeUp = [&](const Doubt &Raised) { return takeUp(Ours, Raised); };
  if (Planned.ldsSize() != 0)
    PastTheEnd.emplace(Gpu.Memory);
  if (Planned.ldsSize() != 0 && !Record.HasRace)
    Options.CreateObserver = [&] { return findRaces(Seen); };
  const Outcome &First = Runs.runFirst(Options);

  if (PastTheEnd)
    checkOverruns(Runs, *PastTheEnd, Record);
  unsigned Races = checkRaces(Runs, std::move(Seen), Record);
  // A race may be why nothing had written there yet.
  if (!Record.HasRace)
    checkUnwrittenReads(Runs, Unwritten, Record);
  if (First.Stopped)
    stop(Ours, First);
  if (!StaleUse.empty())
    checkStaleUse(Runs, StaleUse);
  return Races;
}

bool CheckedLaunch::takeUp(const Module &Code, const Doubt &Raised) {
  auto Describe = [&] {
    return titleFor(Code) + Raised.Describe() + ": '" + Raised.At.Text + "'" +
           Code.sourceOf(Raised.At.Offset);
  };
  if (Raised.Kind == Doubt::StaleUse) {
    if (Record.ComparesAndSwaps && StaleUse.empty())
      StaleUse = Describe();
    return Record.ComparesAndSwaps;
  }
  if (!is_contained(Record.Doubts, Raised.Kind)) {
    Record.Doubts.push_back(Raised.Kind);
    Past.Status.clear();
    Gpu.warn(Describe());
  }
  return true;
}

void CheckedLaunch::compare(KernelFigures &Figures) {
  std::optional<Counterpart> Other = Past.Other.find(Symbol);
  Figures.UncomparedLaunches = !Other;
  if (!Other)
    return;
  const ModulePair &Modules = *Other->Modules;
  RunOptions Options;
  // Function pointers in memory are the program's.
  Options.Redirect = [&](uint64_t Address) { return Modules.toTheirs(Address); };
  Options.TakeUp = [&](const Doubt &Raised) { return takeUp(Modules.Theirs, Raised); };
  Outcome Their = Runs.runOther(Modules.Theirs, *Other->Entry, Options);
  if (Their.Stopped)
    stop(Modules.Theirs, Their);
  Figures.Against = Their.Executed;

  std::optional<std::string> Difference =
      compareMemory(Gpu.Memory, Runs.Spare, Modules, pointerArguments());
  if (!Difference)
    Difference = comparePrinted(Runs.First.Output, Their.Output);
  Figures.DifferingLaunches = Difference.has_value();
  if (Difference && Gpu.Log.figuresOf(stemOf(Symbol.Name)).DifferingLaunches == 0)
    Gpu.report(FoundFault, Runs.Title + ": " + *Difference);
}

std::vector<uint64_t> CheckedLaunch::pointerArguments() const {
  std::vector<uint64_t> Pointers(Entry.explicitParameters().size());
  for (auto [Index, Each] : enumerate(Entry.explicitParameters()))
    if (Each.Kind == "global_buffer")
      std::memcpy(&Pointers[Index], Arguments[Index], sizeof(uint64_t));
  return Pointers;
}

void CheckedLaunch::stop(const Module &Code, const Outcome &Faulty) {
  const Fault &Reason = *Faulty.Stopped;
  print(Faulty.Output);
  std::string Text = titleFor(Code) + Reason.message();
  if (Reason.At)
    Text += Code.sourceOf(Reason.At->Offset);
  Gpu.stop(Reason.provesCodeWrong() ? FoundFault : CannotRun, Text);
}

} // namespace

const Kernel &codeOf(Device &Gpu, const DeviceSymbol &Kernel) {
  const auto &Kernels = Gpu.load(*Kernel.Owner).Code.kernels();
  auto Found = Kernels.find(Kernel.Name);
  if (Found == Kernels.end())
    Gpu.stop(CannotRun, "the program's code for " + Gpu.gpu() + " has no kernel '" +
                            sourceName(Kernel.Name) + "'");
  return Found->second;
}

void runLaunch(Device &Gpu, const DeviceSymbol &Kernel, const Launch &Shape,
               const void *const *Arguments) {
  static History *Past = new History(Gpu);
  CheckedLaunch(Gpu, *Past, Kernel, Shape, Arguments).run();
}

} // namespace wavefold::runtime
