#include "tools/HipCommand.h"

#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;
namespace path = llvm::sys::path;

namespace wavefold {

static Error noDatabase(StringRef Start, StringRef Problem) {
  return createStringError("found no usable compile_commands.json for '" + Start +
                           "'; give its folder with -p, or the compiler's flags after --\n" +
                           Problem.trim());
}

DatabaseOrError loadDatabase(StringRef Build) {
  StringRef Folder = Build;
  Folder.consume_back("compile_commands.json");
  std::string Problem;
  if (auto Database = CompilationDatabase::loadFromDirectory(Folder, Problem))
    return Database;
  return noDatabase(Build, Problem);
}

DatabaseOrError findDatabaseAbove(StringRef Source) {
  std::string Problem;
  if (auto Database = CompilationDatabase::autoDetectFromSource(Source, Problem))
    return Database;
  return noDatabase(Source, Problem);
}

std::string pathFrom(StringRef Directory, StringRef Path) {
  return path::is_absolute(Path) ? Path.str() : (Directory + "/" + Path).str();
}

std::vector<std::string> filesNamedBy(const CompileCommand &Command) {
  std::vector<std::string> Paths = {pathFrom(Command.Directory, Command.Filename)};
  for (StringRef Word : Command.CommandLine) {
    Word.consume_front("@");
    Paths.push_back(
        pathFrom(Command.Directory, Word.starts_with("-") ? Word.split('=').second : Word));
  }
  return Paths;
}

bool declaresHip(const CompileCommand &Command) {
  const Arguments &Line = Command.CommandLine;
  const StringRef Language[] = {"-x", "hip"};
  return path::extension(Command.Filename) == ".hip" || is_contained(Line, "-xhip") ||
         std::search(Line.begin(), Line.end(), Language, std::end(Language)) != Line.end();
}

bool usesHipcc(const CompileCommand &Command) {
  return !Command.CommandLine.empty() &&
         path::filename(Command.CommandLine.front()).starts_with("hipcc") &&
         path::extension(Command.Filename) != ".c";
}

/// The ROCm that a compiler belongs to. Every Clang finds the one in /usr, and naming that would
/// override a config file or ROCM_PATH.
static std::optional<StringRef> rocmAround(StringRef Compiler) {
  for (StringRef Folder = path::parent_path(Compiler); !Folder.empty() && Folder != "/usr";
       Folder = path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/include/hip/hip_version.h"))
      return Folder;
  return std::nullopt;
}

Arguments portableArguments(const CompileCommand &Command) {
  if (Command.CommandLine.empty())
    return {};
  Arguments Result;
  if (usesHipcc(Command))
    Result.emplace_back("-O3");
  if (std::optional<StringRef> Rocm = rocmAround(Command.CommandLine.front()))
    Result.push_back(("--rocm-path=" + *Rocm).str());

  ArgumentsAdjuster Strip =
      combineAdjusters(getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster());
  Arguments Line = Strip(Command.CommandLine, Command.Filename);
  for (StringRef Argument : drop_begin(Line)) {
    bool IsOldSpelling =
        Argument.consume_front("--amdgpu-target=") || Argument.consume_front("--cuda-gpu-arch=");
    Result.push_back(((IsOldSpelling ? "--offload-arch=" : "") + Argument).str());
  }
  return Result;
}

std::string installPrefix() {
  return path::parent_path(path::parent_path(sys::fs::getMainExecutable(nullptr, nullptr))).str();
}

std::string headerSearchPath() { return installPrefix() + "/share/wavefold/include"; }

} // namespace wavefold
