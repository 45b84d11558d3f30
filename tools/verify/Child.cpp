#include "tools/verify/Child.h"

#include "executor/runtime/FatBinary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace wavefold::verify {
namespace {

constexpr StringLiteral Libraries = "libwavefold-hip.so:libwavefold-hip-5.so:libwavefold-hip-6.so:"
                                    "libwavefold-hip-7.so:libwavefold-hip-any.so";

pid_t Child;
volatile std::sig_atomic_t WasSignalled = false;

/// Unlike std::signal, this lets a signal interrupt a wait.
void handleEndingSignals(void (*Handler)(int)) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    sigaction(Signal, &Action, nullptr);
}

void prepend(const char *Variable, StringRef Item) {
  std::string Old = sys::Process::GetEnv(Variable).value_or("");
  setenv(Variable, (Item + (Old.empty() ? "" : ":") + Old).str().c_str(), true);
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path) {
  return errorOrToExpected(MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false));
}

Expected<bool> hasGpuCode(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  auto Bundles = runtime::findBundles(**File);
  if (!Bundles)
    return createFileError(Path, Bundles.takeError());
  return !Bundles->empty();
}

bool isStartedByLoader(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  return File && any_of(File->getBinary()->sections(), [](object::SectionRef Section) {
           return expectedToOptional(Section.getName()) == ".interp";
         });
}

} // namespace

// Asks the dynamic loader, as ldd does.
Expected<std::vector<std::string>> librariesOf(StringRef Program) {
  std::vector<std::string> Paths;
  if (!isStartedByLoader(Program))
    return Paths;
  SmallString<128> Listing;
  if (std::error_code Failure = sys::fs::createTemporaryFile("wavefold-verify", "txt", Listing))
    return errorCodeToError(Failure);
  FileRemover Remover(Listing);
  setenv("LD_TRACE_LOADED_OBJECTS", "1", true);
  sys::ExecuteAndWait(Program, {Program}, std::nullopt, {StringRef(), Listing.str(), StringRef()});
  unsetenv("LD_TRACE_LOADED_OBJECTS");
  auto Text = readFile(Listing);
  if (!Text)
    return Text.takeError();
  for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
    auto [Name, Found] = Line.rsplit(" (0x").first.split(" => ");
    if (StringRef Path = Found.empty() ? Name.trim() : Found; sys::fs::is_regular_file(Path))
      Paths.push_back(Path.str());
  }
  return Paths;
}

Error preloadRuntime(const char *ToolName) {
  SmallString<128> Folder(sys::fs::getMainExecutable(ToolName, &Child));
  sys::path::append(Folder, "../../lib/wavefold");
  sys::path::remove_dots(Folder, /*remove_dot_dot=*/true);
  if (Folder.find_first_of(":;") != StringRef::npos)
    return createStringError("the dynamic loader cannot search '" + Folder +
                             "', for its ':' or ';'");
  for (StringRef Name : split(Libraries, ':'))
    if (!sys::fs::exists(Folder + "/" + Name))
      return createStringError("the installation lacks " + Folder + "/" + Name);
  // LD_PRELOAD itself cannot hold a path with a space.
  prepend("LD_LIBRARY_PATH", Folder);
  prepend("LD_PRELOAD", Libraries);
  return Error::success();
}

Expected<std::vector<std::string>> filesWithGpuCode(StringRef Program) {
  Expected<std::vector<std::string>> Files = librariesOf(Program);
  if (!Files)
    return Files;
  Files->insert(Files->begin(), Program.str());
  std::vector<std::string> Found;
  for (const std::string &Path : reverse(*Files)) {
    Expected<bool> HasCode = hasGpuCode(Path);
    if (!HasCode)
      return HasCode.takeError();
    // The program may change its folder.
    SmallString<128> Absolute(Path);
    if (std::error_code Failure = sys::fs::make_absolute(Absolute))
      return createFileError(Path, Failure);
    if (*HasCode)
      Found.emplace_back(Absolute);
  }
  if (Found.empty())
    return createStringError("'" + Program + "' holds no GPU code");
  return Found;
}

std::string Ending::str() const {
  return Signal ? "was ended by signal " + itostr(Signal) + " (" + strsignal(Signal) + ")"
                : "exited with status " + itostr(Status);
}

// LLVM's ExecuteAndWait would hide the statuses 126 and 127.
Expected<Endings> runToEnd(ArrayRef<std::string> Command) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (int Failure = posix_spawn(&Child, Words[0], nullptr, nullptr, Words.data(), environ))
    return createFileError(Command[0], std::error_code(Failure, std::generic_category()));
  handleEndingSignals([](int Caught) {
    if (Child)
      kill(Child, Caught);
    WasSignalled = true;
  });
  Endings All;
  for (int Options = 0;;) {
    int State = 0;
    pid_t Ended = waitpid(-1, &State, Options);
    if (Ended < 0 && errno != EINTR)
      break;
    Ending How = WIFEXITED(State) ? Ending{WEXITSTATUS(State), 0} : Ending{0, WTERMSIG(State)};
    if (Ended > 0 && Ended == Child) {
      std::tie(All.Program, Child, Options) = std::tuple(How, 0, WNOHANG);
    } else if (Ended > 0) {
      All.Orphans[Ended] = How;
    } else if (!Child && WasSignalled) {
      All.LeftSome = true;
      break;
    } else if (Ended == 0) {
      errs() << "wavefold-verify: note: waiting for the processes that the program left running\n";
      Options = 0;
    }
  }
  handleEndingSignals(SIG_DFL);
  return All;
}

} // namespace wavefold::verify
