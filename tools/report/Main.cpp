// wavefold-report: builds HIP files without and with the plugin, and compares each kernel's code.
#include "executor/loading/CodeObject.h"
#include "tools/OutputFile.h"
#include "tools/Process.h"
#include "tools/report/Output.h"
#include "tools/report/Plan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace wavefold::report;
using clang::tooling::CompileCommand;
namespace executor = wavefold::executor;

namespace {

enum ExitStatus { Fine, FoundWorse, Failed };

cl::OptionCategory Category("wavefold-report options");
cl::list<std::string> Files(cl::Positional, cl::desc("FILE... [-- FLAGS]"), cl::cat(Category));
cl::opt<std::string> BuildFolder(
    "p", cl::value_desc("BUILD"), cl::cat(Category),
    cl::desc(
        "Take flags from BUILD/compile_commands.json; with no FILE, report on all its HIP files"));
cl::list<std::string> Targets("offload-arch", cl::CommaSeparated, cl::value_desc("GPU,..."),
                              cl::desc("Build for these GPUs instead of those in the flags"),
                              cl::cat(Category));
cl::opt<std::string>
    ClangName("clang", cl::init(WAVEFOLD_CLANG), cl::value_desc("PROGRAM"),
              cl::desc("The Clang to run; by default the one that wavefold was built for"),
              cl::cat(Category));
cl::opt<std::string> JsonPath("json", cl::value_desc("FILE"),
                              cl::desc("Also write JSON; with -, print it instead of the table"),
                              cl::cat(Category));
cl::opt<std::string> HtmlPath("html", cl::value_desc("FILE"), cl::desc("Also write one HTML page"),
                              cl::cat(Category));
cl::list<std::string> Kernels("kernel", cl::value_desc("TEXT"), cl::cat(Category),
                              cl::desc("Report only on functions whose name contains TEXT"));
cl::opt<bool> ShowAll("all", cl::cat(Category),
                      cl::desc("Show every function, remark and warning, not just the main ones"));
cl::opt<bool> WithAssembly("assembly", cl::desc("Print the assembly side by side"),
                           cl::cat(Category));
cl::opt<bool> FailOnRegression(
    "fail-on-regression", cl::cat(Category),
    cl::desc("Exit with 1 if a function loses occupancy, gains scratch, or takes more cycles"));
cl::opt<bool>
    RunKernels("run", cl::cat(Category),
               cl::desc("Also run both builds of each changed kernel; exit with 1 if any differs"));
cl::opt<uint64_t> Seed("seed", cl::init(1), cl::value_desc("N"), cl::cat(Category),
                       cl::desc("Make up other inputs for --run"));
cl::opt<unsigned>
    Threads("j", cl::Prefix, cl::value_desc("N"), cl::cat(Category),
            cl::desc("Work on N files or GPUs at once; by default one for each core"));

const ExitOnError Check("wavefold-report: error: ", Failed);

Expected<std::vector<CompileCommand>> commandsFromDatabase() {
  auto Database = wavefold::loadDatabase(BuildFolder);
  if (!Database)
    return Database.takeError();
  std::vector<CompileCommand> Commands = (*Database)->getAllCompileCommands();
  if (Files.empty()) {
    erase_if(Commands, [](const CompileCommand &C) {
      return !buildsForGpu(C) && (!wavefold::usesHipcc(C) || Targets.empty());
    });
    if (Commands.empty())
      return createStringError("the compile database in " + BuildFolder + " has no HIP file");
    return Commands;
  }
  std::vector<CompileCommand> Chosen;
  for (const std::string &File : Files) {
    size_t Before = Chosen.size();
    copy_if(Commands, std::back_inserter(Chosen),
            [&](const CompileCommand &C) { return compiles(C, File); });
    if (Chosen.size() == Before)
      return createStringError(File + " is not in the compile database in " + BuildFolder);
  }
  return Chosen;
}

Expected<std::vector<CompileCommand>> commandsFromFlags(ArrayRef<char *> Flags) {
  if (Files.empty())
    return createStringError("name a HIP file, or a build folder with -p");
  SmallString<256> Here;
  if (std::error_code Problem = sys::fs::current_path(Here))
    return errorCodeToError(Problem);
  // An unoptimised build has next to nothing to report.
  std::vector<std::string> Words = {"clang", "-O3"};
  append_range(Words, Flags);
  std::vector<CompileCommand> Commands;
  for (const std::string &File : Files)
    Commands.emplace_back(Here, File, Words, "");
  return Commands;
}

std::string findClang() {
  ErrorOr<std::string> Clang = sys::findProgramByName(ClangName);
  if (!Clang || !sys::fs::can_execute(*Clang))
    Check(createStringError("cannot run " + ClangName + "; name a Clang with --clang"));
  return *Clang;
}

/// One file's failure leaves the others to be reported.
void noteFailure(Error Problem, Report &Found) {
  WithColor::error(errs(), "wavefold-report")
      << Found.Failures.emplace_back(toString(std::move(Problem))) << "\n";
}

void checkOutputsAgainst(ArrayRef<std::string> Inputs) {
  Check(wavefold::checkNotAnInput("--json", JsonPath, Inputs));
  Check(wavefold::checkNotAnInput("--html", HtmlPath, Inputs));
}

std::string quotedForShell(StringRef Word) {
  if (!Word.empty() &&
      all_of(Word, [](char C) { return isAlnum(C) || StringRef("+,-./:=@_").contains(C); }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

std::string commandToRepeat(const Job &Done, const Comparison &Kernel, ArrayRef<char *> Flags) {
  std::vector<std::string> Words = {
      wavefold::installPrefix() + "/bin/wavefold-report", "--run", "--seed=" + utostr(Seed),
      "--kernel=" + executor::stemOf(Kernel.Symbol), "--offload-arch=" + Done.Target};
  if (ClangName.getNumOccurrences())
    Words.push_back("--clang=" + ClangName);
  if (BuildFolder.empty())
    Words.insert(Words.end(), {Done.File, "--"});
  else
    Words.insert(Words.end(), {"-p", BuildFolder, wavefold::pathFrom(Done.Directory, Done.File)});
  append_range(Words, Flags);
  return join(map_range(Words, quotedForShell), " ");
}

Report compare(ArrayRef<CompileCommand> Commands, ArrayRef<char *> Flags, const Settings &Chosen) {
  Report Found;
  Found.HasRuns = RunKernels;
  Found.Compiler =
      StringRef(wavefold::execute({Chosen.Clang, "--version"}, /*SecondsToWait=*/0).Output)
          .split('\n')
          .first;
  std::vector<Job> Jobs;
  for (const CompileCommand &Command : Commands)
    if (auto Planned = planJobs(Command, Targets))
      append_range(Jobs, *Planned);
    else
      noteFailure(Planned.takeError(), Found);
  dropRepeats(Jobs);
  if (auto Debug = find_if_not(Jobs, std::mem_fn(&Job::isOptimised)); Debug != Jobs.end())
    WithColor::warning(errs(), "wavefold-report")
        << Debug->File << " is built without optimisation, where most rules do not run; "
        << "report on a release build\n";

  std::vector<std::optional<Expected<Outcome>>> Outcomes(Jobs.size());
  std::vector<std::vector<std::string>> Headers(Jobs.size());
  Progress Status(Jobs.size(), /*ListsEachJob=*/RunKernels);
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  for (size_t Index = 0; Index < Jobs.size(); ++Index)
    Pool.async([&, Index] {
      Outcomes[Index].emplace(Jobs[Index].run(Chosen, Status, Headers[Index]));
      Status.finish("finished " + Jobs[Index].File + " for " + Jobs[Index].Target);
    });
  Pool.wait();
  for_each(Headers, checkOutputsAgainst);
  for (size_t Index = 0; Index < Jobs.size(); ++Index) {
    Expected<Outcome> &Done = *Outcomes[Index];
    if (!Done) {
      noteFailure(Done.takeError(), Found);
      continue;
    }
    for (Comparison &C : Done->Functions)
      if (C.differs())
        C.Run->Repeat = commandToRepeat(Jobs[Index], C, Flags);
    llvm::move(Done->Functions, std::back_inserter(Found.Functions));
    for (Message &Said : Done->Messages)
      (Said.IsWarning ? Found.Warnings : Found.ShapeRemarks).insert(std::move(Said));
  }
  return Found;
}

void keepChosenKernels(Report &Found, const Settings &Chosen) {
  for (const std::string &Part : Kernels)
    if (none_of(Found.Functions, [&](const Comparison &C) { return C.isNamed(Part); }))
      Check(createStringError("no kernel or function has '" + Part + "' in its name"));
  erase_if(Found.Functions, [&](const Comparison &C) { return !Chosen.chooses(C); });
}

void checkOptions(bool HasFlags) {
  if (!BuildFolder.empty() && HasFlags)
    Check(createStringError("give either -p or flags after --, not both"));
  if (!JsonPath.empty() && JsonPath == HtmlPath.getValue())
    Check(createStringError("--json and --html cannot both write to '" + JsonPath + "'"));
  if (Seed.getNumOccurrences() && !RunKernels)
    Check(createStringError("--seed needs --run"));
  Check(wavefold::checkOutputPath(JsonPath));
  Check(wavefold::checkOutputPath(HtmlPath));
}

void save(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  if (!Path.empty())
    Check(wavefold::writeOutput(Path, Write));
}

} // namespace

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  char **End = Arguments + Count, **Dashes = std::find(Arguments, End, StringRef("--"));
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "wavefold-report " WAVEFOLD_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(Dashes - Arguments, Arguments,
                                   "Compares each kernel's code without and with wavefold.\n",
                                   &errs()))
    return Failed;
  checkOptions(Dashes != End);

  ArrayRef<char *> Flags(std::min(Dashes + 1, End), End);
  std::vector<CompileCommand> Commands =
      Check(BuildFolder.empty() ? commandsFromFlags(Flags) : commandsFromDatabase());
  if (!BuildFolder.empty())
    checkOutputsAgainst({BuildFolder, BuildFolder + "/compile_commands.json"});
  for (const CompileCommand &Command : Commands)
    checkOutputsAgainst(wavefold::filesNamedBy(Command));
  const Settings Chosen = {findClang(), Kernels,
                           RunKernels ? std::optional<uint64_t>(Seed) : std::nullopt};
  Report Found = compare(Commands, Flags, Chosen);
  if (Found.Functions.empty() && !Found.Failures.empty())
    return Failed;
  keepChosenKernels(Found, Chosen);
  if (JsonPath != "-" && HtmlPath != "-")
    writeText(Found, {ShowAll, WithAssembly}, outs());
  outs().flush();
  save(JsonPath, [&](raw_ostream &Out) { writeJson(Found, Out); });
  save(HtmlPath, [&](raw_ostream &Out) { writeHtml(Found, ShowAll, Out); });
  if (!Found.Failures.empty())
    return Failed;
  auto Fails = [](const Comparison &C) {
    return C.differs() || (FailOnRegression && C.isRegressed());
  };
  return any_of(Found.Functions, Fails) ? FoundWorse : Fine;
}
