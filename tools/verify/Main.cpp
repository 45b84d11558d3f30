// wavefold-verify: runs a HIP program on the executor, and compares its kernels with another build's.
#include "tools/OutputFile.h"
#include "tools/verify/Judge.h"
#include "tools/verify/Summary.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace wavefold;
using namespace wavefold::runtime;
using namespace wavefold::verify;

namespace {

cl::OptionCategory Category("wavefold-verify options");
cl::opt<std::string> ProgramName(cl::Positional, cl::Required, cl::desc("PROGRAM [ARG...]"),
                                 cl::cat(Category));
cl::opt<std::string> Against("against",
                             cl::desc("Another build, whose kernels must leave the same memory"),
                             cl::value_desc("program"), cl::cat(Category));
cl::opt<std::string> Gpu("offload-arch",
                         cl::desc("Which code to run (default: the program's first)"),
                         cl::value_desc("gpu"), cl::cat(Category));
cl::opt<uint64_t> MaxBlocks("max-blocks", cl::desc("Run only the first blocks of each launch"),
                            cl::init(UINT64_MAX), cl::cat(Category));
cl::opt<std::string> JsonPath("json", cl::desc("Also write the figures as JSON"),
                              cl::value_desc("file"), cl::cat(Category));

/// Those up to PROGRAM. Given the program's too, LLVM would expand an @file among them.
int countOwnWords(ArrayRef<char *> Words) {
  size_t Index = 1;
  for (; Index < Words.size() && Words[Index][0] == '-'; ++Index)
    Index += is_contained({Against.ArgStr, Gpu.ArgStr, MaxBlocks.ArgStr, JsonPath.ArgStr},
                          StringRef(Words[Index]).ltrim('-'));
  return std::min(Index + 1, Words.size());
}

Expected<std::string> findProgram(const std::string &Name) {
  ErrorOr<std::string> Path =
      Name.empty() ? std::errc::no_such_file_or_directory : sys::findProgramByName(Name);
  if (!Path)
    return createStringError("'" + Name + "' is not on the PATH" +
                             (sys::fs::exists(Name) ? "; write ./" + Name : ""));
  return *Path;
}

/// Finds out now what would otherwise fail after a long run.
Error checkJsonPath(ArrayRef<std::string> Command) {
  if (Error Failure = checkOutputPath(JsonPath))
    return Failure;
  std::vector<std::string> Inputs = Command.vec();
  Inputs.push_back(Against);
  for (const std::string &Program : {Command.front(), Against.getValue()}) {
    Expected<std::vector<std::string>> Libraries = librariesOf(Program);
    if (!Libraries)
      return Libraries.takeError();
    append_range(Inputs, *Libraries);
  }
  if (Error Failure = checkNotAnInput("--json", JsonPath, Inputs))
    return Failure;
  if (sys::fs::exists(JsonPath) && !sys::fs::is_regular_file(JsonPath) &&
      !sys::fs::is_directory(JsonPath))
    return Error::success();
  std::error_code Failure;
  raw_fd_ostream Trial(JsonPath, Failure, sys::fs::OF_Append);
  return Failure ? createFileError(JsonPath, Failure) : Error::success();
}

Expected<Verdict> verifyProgram(const char *ToolName, ArrayRef<char *> Arguments) {
  if (MaxBlocks == 0)
    return createStringError("--max-blocks must be at least 1");
  std::vector<std::string> Command(1);
  if (Error Failure = findProgram(ProgramName).moveInto(Command[0]))
    return Failure;
  append_range(Command, Arguments);
  if (Error Failure = preloadRuntime(ToolName))
    return Failure;
  Settings Options = {"", Gpu, {}, MaxBlocks};
  if (Against.getNumOccurrences())
    if (Error Failure = filesWithGpuCode(Against).moveInto(Options.Against))
      return Failure;
  if (!JsonPath.empty())
    if (Error Failure = checkJsonPath(Command))
      return Failure;

  SmallString<128> Folder;
  if (std::error_code Failure = sys::fs::createUniqueDirectory("wavefold-verify", Folder))
    return createFileError("the temporary folder", Failure);
  if (std::error_code Failure = sys::fs::make_absolute(Folder))
    return createFileError(Folder, Failure);
  Options.Folder = Folder.str();
  Options.putInEnvironment();
  Expected<Endings> End = runToEnd(Command);
  Expected<Results> Found = End ? Results::read(Folder) : End.takeError();
  if (std::error_code Failure = sys::fs::remove_directories(Folder))
    errs() << "wavefold-verify: warning: " << Folder << ": " << Failure.message() << '\n';
  if (!Found)
    return Found.takeError();

  writeTable(*Found, !Against.empty(), errs());
  judge(*Found, *End, !Against.empty(), errs());
  if (!JsonPath.empty())
    if (Error Failure = writeOutput(
            JsonPath, [&](raw_ostream &Out) { writeJson(*Found, !Against.empty(), Out); }))
      return Failure;
  return Found->Worst;
}

} // namespace

int main(int Count, char **Words) {
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "wavefold-verify " WAVEFOLD_VERSION "\n"; });
  int Own = countOwnWords({Words, Words + Count});
  if (!cl::ParseCommandLineOptions(
          Own, Words,
          "Runs a HIP program without a GPU, looks for faults in its kernels, and counts their\n"
          "instructions. Exits with 0 if the program did and nothing was found, 1 for a "
          "difference,\n"
          "a fault or a failed program, and 2 for what it cannot run.\n",
          &errs()))
    return CannotRun;
  return ExitOnError("wavefold-verify: error: ",
                     CannotRun)(verifyProgram(Words[0], {Words + Own, Words + Count}));
}
