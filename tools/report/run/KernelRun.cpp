#include "tools/report/run/KernelRun.h"

#include "tools/Percent.h"
#include "tools/report/run/Differences.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::run {
namespace {

/// After the chosen launches, more are tried only until so many have been compared.
constexpr unsigned EnoughLaunches = 4, MaxLaunches = 80;
/// Instructions of stock's build, for one block and for all the launches of a kernel.
constexpr uint64_t StepsForBlock = 400'000, StepsForKernel = 10'000'000;

/// Notes the instructions that run. All but a scalar one need an active lane for that.
struct Coverage : Observer {
  explicit Coverage(DenseSet<uint64_t> &Reached) : Reached(Reached) {}
  void issue(Wave &W, const Instruction &I) override {
    if (W.exec() || I.Kind == InstructionKind::Scalar)
      Reached.insert(I.Offset);
  }
  DenseSet<uint64_t> &Reached;
};

/// An empty struct is a parameter in the source, and may be none in the code.
bool fits(const Signature &Declared, const Signatures &File, const Kernel &Code) {
  SmallVector<uint64_t> Given, Taken;
  for (const Signature::Parameter &Each : Declared.Parameters)
    if (uint64_t Size = File.Types[Each.Type].Size)
      Given.push_back(Size);
  for (const Parameter &Each : Code.explicitParameters())
    Taken.push_back(Each.Size);
  return Given == Taken;
}

class Attempt {
public:
  Attempt(const Builds &Both, StringRef Symbol, const Signature &Declared,
          const PlannedLaunch &Planned)
      : Data(Both.Types, Declared, Planned.Data), Both(Both), Symbol(Symbol), Planned(Planned) {
    Stock = execute(Both.Stock, StepsForBlock);
  }

  void runOurs(DenseSet<uint64_t> &Reached) {
    RunOptions Options;
    Options.CreateObserver = [&] { return std::make_unique<Coverage>(Reached); };
    Ours = execute(Both.Ours, stepsForOurs(), Options);
    if (!Ours.Stopped)
      Found = differencesBetween(Stock, Ours, Both.Stock, Both.Ours, Data);
  }

  bool differs() const { return Ours.Stopped || !Found.empty(); }

  /// Sets aside the differences that the source leaves open, and adds their causes to \p Causes.
  void explain(std::set<std::string> &Causes) {
    auto SetAside = [&](const char *Cause, auto IsOpen) {
      size_t Before = Found.size();
      erase_if(Found, IsOpen);
      if (Found.size() != Before)
        Causes.insert(Cause);
    };
    SetAside("the bits of a NaN", std::mem_fn(&Difference::isBetweenNaNs));
    if (Both.MayReorderFloats)
      SetAside("floats that the flags allow to be reordered", std::mem_fn(&Difference::isRounding));
    if (Ours.Stopped && Ours.Stopped->Blame == Fault::Compiler)
      return;

    if (differs() && agreesWithoutInactiveInputs()) {
      Found.clear();
      Ours.Stopped.reset();
      Causes.insert("a matrix product with inactive lanes");
    }

    // What changes between two runs of stock's code, in which only an open thing differs, is open.
    auto Compare = [&](const char *Cause, const Build &FirstCode, const Execution &First,
                       const Build &Code, const RunOptions &Options) {
      Execution Second = execute(Code, StepsForBlock, Options);
      if (First.Stopped && Second.Stopped)
        return;
      bool ChangesAll = First.Stopped || Second.Stopped;
      std::map<Place, uint64_t> Changing;
      for (const Difference &Each : differencesBetween(First, Second, FirstCode, Code, Data))
        Changing[Each.At] = Each.Other;
      // Both builds' waves run in one order, so a race excuses only what stock's build can write too.
      SetAside(Cause, [&](const Difference &Each) {
        auto Also = Changing.find(Each.At);
        return ChangesAll ||
               (Also != Changing.end() && (!Options.Backwards || Also->second == Each.Other));
      });
      if (Ours.Stopped && (ChangesAll || !Changing.empty())) {
        Ours.Stopped.reset();
        Causes.insert(Cause);
      }
    };
    auto Vary = [&](const char *Cause, auto RunOptions::*Option, auto Value) {
      RunOptions Options;
      Options.*Option = Value;
      if (differs())
        Compare(Cause, Both.Stock, Stock, Both.Stock, Options);
    };
    for (auto Filling : {UnwrittenReads::InvertedGarbage, UnwrittenReads::Zeros}) {
      UnwrittenReads Other = {Filling, nullptr, {}};
      Vary("shared memory that nothing wrote", &RunOptions::Unwritten, &Other);
    }
    for (uint32_t Word : {0x7149f2cbu, 0xf149f2cau})
      Vary("a shuffle from an inactive lane", &RunOptions::Inactive, InactiveLanes{Word});
    Vary("a race between waves", &RunOptions::Backwards, true);
    if (const Build *Zeros = differs() ? Both.WithVariablesSet(false) : nullptr)
      if (const Build *Pattern = Both.WithVariablesSet(true))
        Compare("an unset variable", *Zeros, execute(*Zeros, StepsForBlock), *Pattern, {});
  }

  std::string describeDifference() const {
    if (Ours.Stopped)
      return "only wavefold's build stops: " + Ours.Stopped->message();
    return (Found.size() == 1 ? "1 value differs, at "
                              : utostr(Found.size()) + " values differ, first at ") +
           Found.front().str(Data);
  }

  Execution Stock, Ours;

private:
  Execution execute(const Build &Which, uint64_t Steps, const RunOptions &Options = {}) {
    return Execution::of(Which, Which.Code.kernels().at(Symbol), Planned, Data, Steps, Options);
  }

  /// Those lanes hold whatever the register allocator left there.
  bool agreesWithoutInactiveInputs() {
    RunOptions Options;
    Options.Inactive.ZeroesMatrixInputs = true;
    Execution First = execute(Both.Stock, StepsForBlock, Options),
              Second = execute(Both.Ours, stepsForOurs(), Options);
    return !First.Stopped && !Second.Stopped &&
           differencesBetween(First, Second, Both.Stock, Both.Ours, Data).empty();
  }

  uint64_t stepsForOurs() const { return 10 * Stock.Executed.total() + StepsForBlock; }

  Inputs Data;
  const Builds &Both;
  StringRef Symbol;
  const PlannedLaunch &Planned;
  std::vector<Difference> Found;
};

/// Why launches were dropped. What the executor lacks comes first, since no input can mend that.
class Obstacles {
public:
  void add(const Fault &Stop, StringRef Whose) {
    if (Stop.Blame == Fault::Executor)
      add(Unsupported, "the executor cannot run " + Whose + " build: " + Stop.Reason +
                           (Stop.At ? ": '" + Stop.At->Text + "'" : ""));
    else if (Stop.Blame == Fault::StepLimit)
      add(TooLong, "stock's build runs past the step limit");
    else
      add(Faults, "stock's build faults: " + Stop.message());
  }
  enum Ranks { None, WritesNothing, TooLong, Faults, Open, Unsupported };
  void add(Ranks Rank, const Twine &Text) {
    if (Rank > Highest)
      std::tie(Highest, Reason) = std::pair(Rank, Text.str());
  }

  Ranks Highest = None;
  std::string Reason;
};

void addCounts(const Attempt &Launch, const PlannedLaunch &Planned, unsigned WaveSize,
               Verdict &Result) {
  ++Result.Launches;
  Result.Stock += Launch.Stock.Executed;
  Result.Ours += Launch.Ours.Executed;
  const Cycles &Before = Launch.Stock.Executed.Estimate, &After = Launch.Ours.Executed.Estimate;
  if (Planned.Block.volume() % WaveSize == 0) {
    Result.InFullWaves[0].add(Before);
    Result.InFullWaves[1].add(After);
  }
  for (auto [Name, Old, New] : {std::tuple("latency ", Before.Latency, After.Latency),
                                std::tuple("issue ", Before.issue(), After.issue())})
    if (double Rise = double(New) / double(Old) - 1; Rise > Result.WorstRise) {
      Result.WorstRise = Rise;
      Result.WorstLaunch = Name + percentChange(Old, New) + " with " + Planned.str();
    }
}

} // namespace

Verdict runKernel(const Builds &Both, StringRef Symbol, uint64_t Seed,
                  DenseSet<uint64_t> &Reached) {
  const Kernel &Code = Both.Stock.Code.kernels().at(Symbol);
  auto Declared = Both.Types.Kernels.find(stemOf(Symbol));
  if (Declared == Both.Types.Kernels.end() || !fits(Declared->second, Both.Types, Code))
    return {Verdict::NotRun, "the types of its parameters are not known"};

  Verdict Result;
  Obstacles Dropped;
  uint64_t Steps = 0;
  for (unsigned Number = 0; Number < MaxLaunches && Steps < StepsForKernel; ++Number) {
    if (Number >= ChosenLaunches &&
        (Result.Launches >= EnoughLaunches || Dropped.Highest == Obstacles::Unsupported))
      break;
    PlannedLaunch Planned =
        planLaunch(Number, mix(Seed, xxh3_64bits(stemOf(Symbol))), Declared->second, Code,
                   Both.Stock.Code.processor().WaveSize);
    Planned.Data.OnlyFinite = Both.AssumesFiniteFloats;
    Attempt Launch(Both, Symbol, Declared->second, Planned);
    Steps += Launch.Stock.Executed.total();
    if (const std::optional<Fault> &Stop = Launch.Stock.Stopped) {
      Steps += Stop->Blame == Fault::StepLimit ? StepsForBlock : 0;
      Dropped.add(*Stop, "stock's");
      continue;
    }

    DenseSet<uint64_t> ReachedNow;
    Launch.runOurs(ReachedNow);
    if (const std::optional<Fault> &Stop = Launch.Ours.Stopped;
        Stop && Stop->Blame == Fault::Executor) {
      Dropped.add(*Stop, "wavefold's");
    } else if (Launch.differs()) {
      Launch.explain(Result.Open);
      if (Launch.differs()) {
        Result.Kind = Verdict::Differs;
        Result.Reason = "launch " + utostr(Number + 1) + " (" + Planned.str() +
                        "): " + Launch.describeDifference();
        return Result;
      }
      Dropped.add(Obstacles::Open, "the builds differ in what the source leaves open");
    } else if (Launch.Stock.Written.empty()) {
      Dropped.add(Obstacles::WritesNothing, "no launch wrote anything");
    } else {
      addCounts(Launch, Planned, Both.Stock.Code.processor().WaveSize, Result);
      Reached.insert(ReachedNow.begin(), ReachedNow.end());
    }
  }
  Result.Kind = Result.Launches ? Verdict::Same : Verdict::NotRun;
  Result.Reason = Result.Launches == 0   ? Dropped.Reason
                  : Result.Launches == 1 ? "1 launch wrote the same"
                                         : utostr(Result.Launches) + " launches wrote the same";
  if (!Result.Open.empty())
    Result.Reason += "; left open: " + join(Result.Open, ", ");
  return Result;
}

} // namespace wavefold::run
