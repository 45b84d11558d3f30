// wavefold-rewrite [--fix] FILE... [-p BUILD | -- FLAGS]
#include "tools/OutputFile.h"
#include "tools/rewrite/Migration.h"
#include "tools/rewrite/Output.h"
#include "tools/rewrite/Passes.h"
#include "tools/rewrite/ReplaceFile.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace clang::tooling;

namespace wavefold {
namespace {

enum ExitStatus { Clean, WarningsRemain, Failure };

cl::OptionCategory Category("wavefold-rewrite options");
cl::list<std::string> Paths(cl::Positional, cl::desc("[FILE...] [-- FLAGS]"), cl::cat(Category));
cl::opt<std::string> BuildFolder("p", cl::value_desc("BUILD"), cl::cat(Category),
                                 cl::desc("The folder with compile_commands.json; with no FILE, "
                                          "read all its HIP files"));
cl::opt<bool> Fix("fix", cl::cat(Category), cl::desc("Edit the files, instead of printing a diff"));
cl::opt<std::string> YamlPath("export-fixes", cl::value_desc("FILE"), cl::cat(Category),
                              cl::desc("Write the edits for clang-apply-replacements"));
cl::list<std::string>
    CheckNames("checks", cl::CommaSeparated, cl::value_desc("NAME,..."), cl::cat(Category),
               cl::desc("The checks or groups to run; -NAME leaves one out (default: all)"));
cl::opt<bool> ListChecks("list-checks", cl::cat(Category), cl::desc("Print the checks"));
cl::opt<std::string>
    HeaderFilter("header-filter", cl::init(".*"), cl::value_desc("REGEX"), cl::cat(Category),
                 cl::desc("The headers to edit (default: all but system headers)"));
cl::list<std::string> ExtraArguments("extra-arg", cl::value_desc("FLAG"), cl::cat(Category),
                                     cl::desc("Add a flag to every compile command"));
cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("N"), cl::cat(Category),
                       cl::desc("Files to parse at once (default: one for each core)"));
cl::opt<bool> Quiet("quiet", cl::cat(Category), cl::desc("Print no progress and no summary"));

Expected<Migration::Settings> readSettings() {
  CheckSet Checks;
  if (CheckNames.empty() || StringRef(CheckNames.front()).starts_with("-"))
    for (StringRef Group : {"bugs", "legacy"})
      Checks.merge(checksNamed(Group));
  for (StringRef Name : CheckNames) {
    bool Removes = Name.consume_front("-");
    CheckSet Named = checksNamed(Name);
    if (Named.empty())
      return createStringError("there is no check '" + Name + "'; --list-checks prints them");
    if (Removes)
      set_subtract(Checks, Named);
    else
      Checks.merge(Named);
  }
  Regex Headers(HeaderFilter);
  if (std::string Problem; !Headers.isValid(Problem))
    return createStringError("--header-filter is no regular expression: " + Problem);
  return Migration::Settings{Checks, std::move(Headers), Jobs, !Quiet};
}

DatabaseOrError findDatabase() {
  if (!BuildFolder.empty())
    return loadDatabase(BuildFolder);
  if (Paths.empty())
    return createStringError("name a file, or a build folder with -p; --help has the options");
  return findDatabaseAbove(Paths.front());
}

bool compilesHip(const CompileCommand &Command) {
  return declaresHip(Command) || usesHipcc(Command);
}

/// \p Flags is null unless the command line has `--`.
Expected<std::vector<CompileCommand>> findUnits(std::unique_ptr<CompilationDatabase> Flags) {
  bool HasFlags = Flags != nullptr;
  auto Database = HasFlags ? std::move(Flags) : findDatabase();
  if (!Database)
    return Database.takeError();

  std::vector<CompileCommand> Units;
  if (Paths.empty())
    copy_if((*Database)->getAllCompileCommands(), std::back_inserter(Units), compilesHip);
  for (const std::string &Path : Paths) {
    SmallString<256> Absolute(Path);
    sys::fs::file_status Status;
    if (std::error_code Problem = sys::fs::status(Path, Status))
      return createFileError(Path, Problem);
    if (!is_regular_file(Status) || sys::fs::make_absolute(Absolute))
      return createStringError("'" + Path + "' is not a file");
    size_t Before = Units.size();
    for (const CompileCommand &Unit : (*Database)->getCompileCommands(Absolute))
      if (HasFlags || compilesHip(Unit))
        Units.push_back(Unit);
    if (Units.size() == Before && !Quiet)
      errs() << "skipping " << Path << ", which the build does not compile as HIP\n";
  }
  if (Units.empty())
    return createStringError("there is no HIP file to read");
  for (CompileCommand &Unit : Units)
    Unit.CommandLine = getInsertArgumentAdjuster(ExtraArguments, ArgumentInsertPosition::END)(
        Unit.CommandLine, Unit.Filename);
  return Units;
}

ExitStatus fail(Error Problem) {
  WithColor::error(errs(), "wavefold-rewrite") << toString(std::move(Problem)) << '\n';
  return Failure;
}

ExitStatus carryOut(const Migration &Plan) {
  ExitStatus Status = Plan.Failed ? Failure : Clean;
  size_t Warnings = 0, WithFix = 0, Files = 0;
  for (const auto &[Path, File] : Plan.Files) {
    printWarnings(errs(), Path, File);
    Warnings += File.Warnings.size();
    auto Edits = Plan.Edits.find(Path);
    if (Edits == Plan.Edits.end())
      continue;
    if (!Fix) {
      printDiff(outs(), Path, File.Text, Edits->second);
      outs().flush();
    } else if (Error Problem = replaceFile(Path, File.Text, applyEdits(File.Text, Edits->second))) {
      Status = fail(std::move(Problem));
      continue;
    }
    ++Files;
    WithFix +=
        count_if(File.Warnings, [](const auto &Found) { return !Found.second.Edits.empty(); });
  }
  if (Error Problem = YamlPath.empty() ? Error::success() : exportEdits(YamlPath, Plan.Edits))
    Status = fail(std::move(Problem));

  if (!Quiet) {
    errs() << Warnings << (Warnings == 1 ? " warning" : " warnings");
    if (Files)
      errs() << (Fix ? "; fixed " : "; --fix would fix ") << WithFix << " in " << Files
             << (Files == 1 ? " file" : " files") << ". <wavefold/wave.hpp> is in "
             << installPrefix() << "/include";
    errs() << '\n';
  }
  return std::max(Status, Warnings > (Fix ? WithFix : 0) ? WarningsRemain : Clean);
}

ExitStatus run(int Count, const char **Values) {
  ArrayRef<const char *> All(Values, Count);
  Count = find(All, StringRef("--")) - All.begin();
  std::unique_ptr<CompilationDatabase> Flags;
  if (ArrayRef<const char *> Rest = All.drop_front(Count); !Rest.empty())
    Flags =
        std::make_unique<FixedCompilationDatabase>(".", Arguments(Rest.begin() + 1, Rest.end()));
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "wavefold-rewrite " WAVEFOLD_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          Count, Values,
          "Finds wave32 and wave64 bugs in HIP code, and migrates legacy builtins.\n\n"
          "The exit status is 0 if no warning is left, 1 if one is, and 2 after an error.\n",
          &errs()))
    return Failure;
  if (ListChecks) {
    printChecks(outs());
    return Clean;
  }

  if (Error Problem = checkOutputPath(YamlPath))
    return fail(std::move(Problem));
  Expected<Migration::Settings> Chosen = readSettings();
  if (!Chosen)
    return fail(Chosen.takeError());
  Expected<std::vector<CompileCommand>> Units = findUnits(std::move(Flags));
  if (!Units)
    return fail(Units.takeError());
  Migration Plan = Migration::plan(*Units, *Chosen);
  if (Error Problem = checkNotAnInput("--export-fixes", YamlPath, Plan.Inputs))
    return fail(std::move(Problem));
  return carryOut(Plan);
}

} // namespace
} // namespace wavefold

int main(int Count, const char **Values) {
  InitLLVM Init(Count, Values);
  return wavefold::run(Count, Values);
}
