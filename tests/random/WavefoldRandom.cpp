// wavefold-random: compiles random kernels, runs them, and compares with the host.
#include "executor/launch/Blocks.h"
#include "tests/random/Kernel.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace llvm;
using namespace wavefold;
using namespace wavefold::test;

namespace {

constexpr uint32_t Untouched = 0xdeadbeef;
/// A broken rule fails many kernels, and shrinking takes a compile for each assignment.
constexpr unsigned MostShrunk = 20;

cl::OptionCategory Category("wavefold-random options");
cl::opt<unsigned> FirstSeed("seed", cl::init(1), cl::desc("The first kernel's seed"),
                            cl::cat(Category));
cl::opt<unsigned> Count("count", cl::init(100), cl::desc("How many kernels"), cl::cat(Category));
cl::opt<unsigned> BatchSize("batch", cl::init(25), cl::cat(Category),
                            cl::desc("Kernels in one compile. Batches take the GPUs in turn"));
cl::list<std::string>
    GpuNames("gpu", cl::CommaSeparated, cl::cat(Category),
             cl::desc("GPUs, such as gfx942,gfx1100_w64 (default: the main ones)"));
cl::opt<unsigned> OptLevel("O", cl::Prefix, cl::init(3), cl::desc("Optimisation level"),
                           cl::cat(Category));
cl::opt<bool> GlobalISel("gisel", cl::desc("Select with GlobalISel"), cl::cat(Category));
cl::opt<bool> UseStock("stock", cl::desc("Test stock Clang, not the plugin"), cl::cat(Category));
cl::opt<bool> HipHeaders("hip-headers", cl::desc("Use HIP's real headers"), cl::cat(Category));
cl::list<std::string> Only("idioms", cl::CommaSeparated, cl::cat(Category),
                           cl::desc("Use only the idioms whose names start with one of these"));
cl::list<std::string> Without("without", cl::CommaSeparated, cl::cat(Category),
                              cl::desc("Leave out the idioms whose names start with one of these"));
cl::list<std::string> Flags("flag", cl::desc("One more compiler flag"), cl::cat(Category));
cl::opt<bool> PrintOnly("print", cl::desc("Print the kernels and stop"), cl::cat(Category));

struct Tally {
  uint64_t Failed = 0, Compared = 0, Open = 0;
};

std::string sourceOf(ArrayRef<RandomKernel> Kernels) {
  std::string Text = HipHeaders ? "#include <hip/hip_runtime.h>\n" : "";
  Text += "#include \"tests/support/MiniHip.h\"\n";
  for (const RandomKernel &Kernel : Kernels)
    Text += Kernel.Text;
  return Text;
}

/// Threads are active or not in runs of this length.
struct Activity {
  unsigned InEight, Run;
};

std::vector<uint32_t> inputs(const RandomKernel &Kernel, Activity Active) {
  const uint32_t Edges[] = {0, 1, 0x7f, 0x80, 0x8000, 0xffff, 0x7fffffff, 0x80000000, ~0u};
  std::mt19937 Random(Kernel.From.Seed * 8 + Active.InEight);
  std::vector<uint32_t> In(Kernel.threads() * RandomKernel::InputsPerThread + 2);
  for (uint32_t &Word : In)
    Word = Random() % 8 == 0 ? Edges[Random() % std::size(Edges)] : Random();
  bool Runs = true;
  for (unsigned Thread = 0; Thread < Kernel.threads(); ++Thread) {
    if (Thread % Kernel.Block.volume() % Active.Run == 0)
      Runs = Random() % 8 < Active.InEight;
    In[Thread * RandomKernel::InputsPerThread + IsActive] = Runs;
  }
  return In;
}

/// From LLVM 21, stock Clang reads some shuffles' source lane even if it is inactive or out of reach,
/// which HIP allows. A word that shows this in stock's build may differ in the plugin's. In a kernel with
/// products the plugin cannot undo it, nor in any under LLVM 24, so there it may show in any word.
bool mayReadOpenLanes(const RandomKernel &Kernel, bool ShowsInStock) {
  return OptLevel != 0 && LLVM_VERSION_MAJOR >= (Kernel.HasProducts || ShowsInStock ? 21 : 24);
}

/// From LLVM 23, stock Clang may pack two products and then fuse neither, which the host cannot know.
bool roundsAsStockChooses(const RandomKernel &Kernel) {
  return Kernel.HasProducts && OptLevel != 0 && LLVM_VERSION_MAJOR >= 23;
}

/// Empty if the run fails.
std::vector<uint32_t> wordsOf(const CodeObject &Code, const RandomKernel &Kernel,
                              const std::vector<uint32_t> &In, size_t Words,
                              uint64_t *ZeroedReads = nullptr) {
  std::vector<uint32_t> Out(Words, Untouched);
  executor::RunOptions Options;
  Options.Inactive.ZeroedReads = ZeroedReads;
  if (!expectedToOptional(executor::run(Code, Kernel.name(), {RandomKernel::Blocks, Kernel.Block},
                                        {Out, In}, Options)))
    return {};
  return Out;
}

/// What a register was left with may happen to give stock the right word. So where stock reads an
/// inactive lane too, such reads are made to give 0. Then every word must be right, or be open and
/// equal to stock's.
bool isRightButForInactiveReads(const CodeObject &Code, const CodeObject &StocksCode,
                                const RandomKernel &Kernel, const std::vector<uint32_t> &In,
                                const std::vector<uint32_t> &Expected,
                                const std::vector<bool> &IsOpen) {
  uint64_t ByStock = 0, ByOurs = 0;
  const std::vector<uint32_t> Stocks = wordsOf(StocksCode, Kernel, In, Expected.size(), &ByStock),
                              Ours = wordsOf(Code, Kernel, In, Expected.size(), &ByOurs);
  return ByStock && !Stocks.empty() && !Ours.empty() && all_of(seq(Ours.size()), [&](size_t Index) {
           return Ours[Index] == Expected[Index] || (IsOpen[Index] && Ours[Index] == Stocks[Index]);
         });
}

/// Runs with a full exec mask, two random ones, and one of whole groups of lanes.
Error check(const CodeObject &Code, const RandomKernel &Kernel, const Gpu &Target, Tally &Total) {
  for (Activity Active : {Activity{8, 1}, {7, 1}, {3, 1}, {5, 8u << Kernel.From.Seed % 3}}) {
    const std::vector<uint32_t> In = inputs(Kernel, Active);
    std::vector<bool> IsOpen;
    std::vector<uint32_t> Expected = Kernel.expected(Target, In, Untouched, IsOpen);
    std::vector<uint32_t> Out(Expected.size(), Untouched);
    if (Error Failure =
            executor::run(Code, Kernel.name(), {RandomKernel::Blocks, Kernel.Block}, {Out, In})
                .takeError())
      return Failure;
    std::vector<uint32_t> Stocks;
    auto IsExcused = [&](size_t Index) {
      bool HasStocks = !Stocks.empty();
      return Out[Index] == Expected[Index] ||
             (IsOpen[Index] &&
              mayReadOpenLanes(Kernel, HasStocks && Stocks[Index] != Expected[Index])) ||
             (roundsAsStockChooses(Kernel) && HasStocks && Out[Index] == Stocks[Index]);
    };
    std::optional<CodeObject> StocksCode;
    if (!all_of(seq(Out.size()), IsExcused))
      StocksCode = expectedToOptional(
          compile(Source::hip(sourceOf(Kernel)), {Target, Stock, OptLevel, GlobalISel}));
    if (StocksCode)
      Stocks = wordsOf(*StocksCode, Kernel, In, Out.size());
    if (Out != Expected && (all_of(seq(Out.size()), IsExcused) ||
                            (StocksCode && isRightButForInactiveReads(Code, *StocksCode, Kernel, In,
                                                                      Expected, IsOpen)))) {
      ++Total.Open;
      continue;
    }
    for (auto [Index, Right, Actual] : enumerate(Expected, Out)) {
      ++Total.Compared;
      if (!IsExcused(Index))
        return createStringError("result " + Twine(Index % RandomKernel::OutputsPerThread) +
                                 " of thread " + Twine(Index / RandomKernel::OutputsPerThread) +
                                 " is 0x" + utohexstr(Actual, true) + ", not 0x" +
                                 utohexstr(Right, true) + ", with " + Twine(Active.InEight) +
                                 " in 8 lanes active");
    }
  }
  return Error::success();
}

Error checkAlone(const RandomKernel &Kernel, const Build &How) {
  Tally Ignored;
  Expected<CodeObject> Code = compile(Source::hip(sourceOf(Kernel)), How);
  return Code ? check(*Code, Kernel, How.Target, Ignored) : Code.takeError();
}

/// Leaves out each assignment without which the kernel still fails.
void shrink(RandomKernel &Kernel, const Build &How, std::string &Failure) {
  for (unsigned Index = std::min(Kernel.AssignmentCount, 64u); Index-- > 0;) {
    Recipe Fewer = Kernel.From;
    Fewer.Omitted |= 1ull << Index;
    RandomKernel Smaller = generateKernel(Fewer);
    if (Error StillFails = checkAlone(Smaller, How)) {
      Kernel = std::move(Smaller);
      Failure = toString(std::move(StillFails));
    }
  }
}

void report(RandomKernel Kernel, const Build &How, Error Cause, Tally &Total) {
  std::string Failure = toString(std::move(Cause));
  if (Total.Failed++ < MostShrunk)
    shrink(Kernel, How, Failure);
  outs() << "FAILED --seed=" << Kernel.From.Seed << " --count=1 --gpu=" << How.Target.name();
  Build Verified = {
      How.Target, Stock, How.OptLevel, How.GlobalISel, {"-mllvm", "-verify-machineinstrs"}};
  if (How.With == Plugin)
    outs() << (errorToBool(checkAlone(Kernel, Verified)) ? " (stock Clang fails too)"
                                                         : " (stock Clang is right)");
  outs() << ": " << Failure << "\n" << sourceOf(Kernel) << "\n";
  outs().flush();
}

void checkBatch(ArrayRef<RandomKernel> Kernels, const Build &How, Tally &Total) {
  Expected<CodeObject> Code = compile(Source::hip(sourceOf(Kernels)), How);
  if (Code) {
    for (const RandomKernel &Kernel : Kernels)
      if (Error Failure = check(*Code, Kernel, How.Target, Total))
        report(Kernel, How, std::move(Failure), Total);
    return;
  }
  // Halve the batch to find the kernels that do not compile.
  uint64_t FailedBefore = Total.Failed;
  if (size_t Half = Kernels.size() / 2) {
    checkBatch(Kernels.take_front(Half), How, Total);
    checkBatch(Kernels.drop_front(Half), How, Total);
  }
  if (Total.Failed == FailedBefore)
    report(Kernels.front(), How, Code.takeError(), Total);
  else
    consumeError(Code.takeError());
}

Expected<std::vector<Gpu>> chosenGpus() {
  std::vector<std::string> Known;
  for (const Gpu &Target : knownGpus())
    Known.push_back(Target.name());
  for (const std::string &Name : GpuNames)
    if (!is_contained(Known, Name))
      return createStringError("'" + Name + "' is not one of " + join(Known, ", "));
  return GpuNames.empty() ? allGpus() : gpusNamed(join(GpuNames, " "));
}

Expected<std::vector<StringRef>> chosenIdioms() {
  std::vector<StringRef> Names = idiomNames();
  erase_if(Names, [](StringRef Name) {
    auto Starts = [&](StringRef Prefix) { return Name.starts_with(Prefix); };
    return (!Only.empty() && none_of(Only, Starts)) || any_of(Without, Starts);
  });
  if (Names.empty())
    return createStringError("no idiom is chosen; there are " + join(idiomNames(), ", "));
  return Names;
}

} // namespace

int main(int ArgumentCount, char **Arguments) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(ArgumentCount, Arguments,
                              "Runs random kernels on the executor and compares with the host.\n");
  ExitOnError Check("wavefold-random: error: ", 2);
  std::vector<Gpu> Gpus = Check(chosenGpus());
  std::vector<StringRef> Idioms = Check(chosenIdioms());
  if (Count == 0 || BatchSize == 0 || OptLevel > 3)
    Check(createStringError("--count and --batch must be positive, and -O at most 3"));

  Tally Total;
  for (uint64_t First = 0; First < Count; First += BatchSize) {
    Build How = {Gpus[First / BatchSize % Gpus.size()], UseStock ? Stock : Plugin, OptLevel,
                 GlobalISel, Flags};
    std::vector<RandomKernel> Kernels;
    for (uint64_t Index = First; Index < std::min<uint64_t>(Count, First + BatchSize); ++Index)
      Kernels.push_back(
          generateKernel({unsigned(FirstSeed + Index), How.Target, Idioms, OptLevel != 0}));
    if (PrintOnly)
      outs() << sourceOf(Kernels);
    else
      checkBatch(Kernels, How, Total);
  }
  if (!PrintOnly)
    outs() << Total.Failed << " of " << Count << " kernels failed; " << Total.Compared
           << " words compared; " << Total.Open << " launches left open\n";
  return Total.Failed != 0;
}
