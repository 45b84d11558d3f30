#include "executor/runtime/CheckedLaunch.h"

#include "executor/launch/Blocks.h"
#include "executor/runtime/Difference.h"
#include "executor/runtime/Progress.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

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
  /// The kernels that have drawn the warning about harmless reads of unwritten LDS.
  StringSet<> Warned;
};

struct Outcome {
  Counts Executed;
  Printed Output;
  std::optional<Fault> Stopped;
};

class CheckedLaunch {
public:
  CheckedLaunch(Device &Gpu, History &Past, const DeviceSymbol &Symbol, const Launch &Shape,
                const void *const *Arguments)
      : Gpu(Gpu), Past(Past), Symbol(Symbol), Ours(Gpu.load(*Symbol.Owner)),
        Entry(codeOf(Gpu, Symbol)), Shape(Shape), Arguments(Arguments) {}
  ~CheckedLaunch() { Gpu.Memory.Saved = nullptr; }

  Error run();

private:
  Outcome execute(const Module &Code, const Kernel &Which, RunOptions Options);
  Outcome executeOurs(UnwrittenReads &Unwritten);
  void checkUnwrittenReads(const UnwrittenReads &Made, const Outcome &First);
  void compare(const Outcome &Our, KernelFigures &Figures);
  std::vector<uint64_t> pointerArguments() const;
  [[noreturn]] void stop(const Module &Code, const Outcome &Faulty);
  std::string title() const {
    return "launch " + utostr(Past.Launches) + ", of '" + sourceName(Symbol.Name) + "'";
  }

  Device &Gpu;
  History &Past;
  const DeviceSymbol &Symbol;
  const Module &Ours;
  const Kernel &Entry;
  const Launch &Shape;
  const void *const *Arguments;
  /// First the memory before the launch, and in the end what the other build left.
  Snapshot Spare;
};

void print(const Printed &Output) {
  fwrite(Output[0].data(), 1, Output[0].size(), stdout);
  fwrite(Output[1].data(), 1, Output[1].size(), stderr);
}

Error CheckedLaunch::run() {
  Dispatch Planned(Ours.Code, Ours.address(), Entry, Shape, Gpu.Memory);
  if (Error Failure = Planned.checkShape())
    return Failure;
  ++Past.Launches;
  bool Compares = !Gpu.Options.Against.empty();
  if (Compares || Planned.ldsSize() != 0)
    Gpu.Memory.Saved = &Spare;

  KernelFigures Figures;
  Figures.ShortenedLaunches = Planned.blocks().volume() > Gpu.Options.MaxBlocks;
  UnwrittenReads Unwritten;
  Outcome Our = executeOurs(Unwritten);
  if (!Unwritten.Seen.empty())
    checkUnwrittenReads(Unwritten, Our);
  if (Our.Stopped)
    stop(Ours, Our);
  print(Our.Output);
  Figures.Launches = 1;
  Figures.Program = Our.Executed;
  if (Compares)
    compare(Our, Figures);
  Gpu.Log.add(stemOf(Symbol.Name), Figures);
  Past.Status.endLaunch([&] { return "finished " + title(); });
  return Error::success();
}

Outcome CheckedLaunch::execute(const Module &Code, const Kernel &Which, RunOptions Options) {
  Dispatch Started(Code.Code, Code.address(), Which, Shape, Gpu.Memory);
  if (Error Failure = Started.prepare(Arguments, Gpu.Requests.address()))
    Gpu.stop(FoundFault,
             title() + ": only the other build is refused: " + toString(std::move(Failure)));
  Options.MaxBlocks = std::min(Gpu.Options.MaxBlocks, Started.blocks().volume());
  Options.ReportProgress = [&](uint64_t Done) {
    Past.Status.update([&] {
      return "block " + utostr(Done + 1) + " of " + utostr(Options.MaxBlocks) +
             (&Code == &Ours ? " in " : " in the other build's ") + title();
    });
  };
  Gpu.Requests.reset();
  Outcome Result;
  handleAllErrors(runBlocks(Started, Options).moveInto(Result.Executed),
                  [&](const Fault &Reason) { Result.Stopped = Reason; });
  Result.Output = std::move(Gpu.Requests.Output);
  Past.Status.clear();
  return Result;
}

Outcome CheckedLaunch::executeOurs(UnwrittenReads &Unwritten) {
  RunOptions Options;
  Options.Unwritten = &Unwritten;
  return execute(Ours, Entry, Options);
}

/// Such a read is a fault if the launch has another result when LDS held something else.
void CheckedLaunch::checkUnwrittenReads(const UnwrittenReads &Made, const Outcome &First) {
  if (First.Stopped && !First.Stopped->provesCodeWrong())
    return;
  uint64_t Digest = Spare.digestOfChanges();
  auto Matters = [&](UnwrittenReads::Fillings Filling, const Instruction *Only) {
    Spare.restore();
    UnwrittenReads Changed = {Filling, Only, {}};
    Outcome Again = executeOurs(Changed);
    if (First.Stopped || Again.Stopped)
      return !First.Stopped || !Again.Stopped;
    return Again.Output != First.Output || Spare.digestOfChanges() != Digest;
  };
  auto Describe = [&](const Instruction *Read, const char *Effect) {
    return title() + ": '" + Read->Text + "' reads LDS that nothing wrote, " + Effect +
           Ours.sourceOf(Read->Offset);
  };
  for (auto Filling : {UnwrittenReads::Zeros, UnwrittenReads::InvertedGarbage}) {
    if (!Matters(Filling, nullptr))
      continue;
    // If no read matters alone, the last is as good as any.
    const auto *Culprit =
        std::find_if(Made.Seen.begin(), Made.Seen.end() - 1,
                     [&](const Instruction *Read) { return Matters(Filling, Read); });
    Gpu.stop(FoundFault, Describe(*Culprit, "and the result depends on it"));
  }
  if (!First.Stopped && Past.Warned.insert(Symbol.Name).second)
    Gpu.warn(Describe(Made.Seen.front(), "but no result was seen to depend on it"));
}

void CheckedLaunch::compare(const Outcome &Our, KernelFigures &Figures) {
  Counterpart Other = Past.Other.find(Symbol);
  const ModulePair &Modules = *Other.Modules;
  RunOptions Options;
  // Function pointers in memory are the program's.
  Options.Redirect = [&](uint64_t Address) { return Modules.toTheirs(Address); };
  Spare.exchange();
  Outcome Their = execute(Modules.Theirs, *Other.Entry, Options);
  if (Their.Stopped)
    stop(Modules.Theirs, Their);
  Spare.exchange();
  Figures.Against = Their.Executed;

  std::optional<std::string> Difference =
      compareMemory(Gpu.Memory, Spare, Modules, pointerArguments());
  if (!Difference)
    Difference = comparePrinted(Our.Output, Their.Output);
  Figures.DifferingLaunches = Difference.has_value();
  if (Difference && Gpu.Log.figuresOf(stemOf(Symbol.Name)).DifferingLaunches == 0)
    Gpu.report(FoundFault, title() + ": " + *Difference);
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
  std::string Text =
      title() + (&Code == &Ours ? ": " : ", in the other build: ") + Reason.message();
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

Error runLaunch(Device &Gpu, const DeviceSymbol &Kernel, const Launch &Shape,
                const void *const *Arguments) {
  static History *Past = new History(Gpu);
  return CheckedLaunch(Gpu, *Past, Kernel, Shape, Arguments).run();
}

} // namespace wavefold::runtime
