#include "tools/report/Job.h"

#include "tools/HipCommand.h"
#include "tools/report/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace wavefold::report {
namespace {

/// A temporary file that is read once its writer has finished.
class Capture {
public:
  Capture()
      : Failure(sys::fs::createTemporaryFile("wavefold-report", "txt", Path)), Remover(Path) {}
  StringRef path() const { return Path; }

  Expected<std::string> read() const {
    auto Buffer = Failure ? Failure : MemoryBuffer::getFile(Path);
    if (!Buffer)
      return createStringError("cannot use a temporary file: " + Buffer.getError().message());
    return (*Buffer)->getBuffer().str();
  }

private:
  SmallString<128> Path;
  std::error_code Failure;
  FileRemover Remover;
};

bool makesWarningsErrors(StringRef Flag) {
  return Flag.starts_with("-Werror") || Flag == "-pedantic-errors";
}

/// Clang lists one header a line, with a backslash before each backslash and quote.
void readHeaders(StringRef List, StringRef Directory, std::vector<std::string> &Headers) {
  for (StringRef Line : split(List, '\n')) {
    std::string Path;
    for (; !Line.empty(); Line = Line.substr(1)) {
      Line.consume_front("\\");
      Path += Line.take_front();
    }
    if (!Path.empty())
      Headers.push_back(pathFrom(Directory, Path));
  }
}

struct Build {
  Listing Functions;
  std::vector<Message> Messages;
};

Expected<Build> compile(const Job &What, StringRef Clang, bool WithPlugin,
                        ArrayRef<std::string> Extra, std::vector<std::string> &Headers) {
  Capture Assembly, Printed, Included;
  std::string Architecture = "--offload-arch=" + What.Target;
  std::vector<StringRef> Arguments = {Clang, "--driver-mode=g++", "-working-directory",
                                      What.Directory};
  append_range(Arguments, Extra);
  for (StringRef Flag : What.Flags)
    if (!makesWarningsErrors(Flag) && (WithPlugin || !Flag.starts_with("-fplugin-arg-wavefold-")))
      Arguments.push_back(Flag);
  if (WithPlugin)
    append_range(Arguments, MessageFlags);
  else
    Arguments.emplace_back("-w");
  Arguments.insert(Arguments.end(), {"-Xclang", "-sys-header-deps", "-Xclang",
                                     "-header-include-file", "-Xclang", Included.path()});
  Arguments.insert(Arguments.end(),
                   {Architecture, "--cuda-device-only", "--no-gpu-bundle-output", "-fverbose-asm",
                    "-S", "-o", Assembly.path(), "-x", "hip", What.File});

  std::string Problem;
  bool Failed = sys::ExecuteAndWait(Clang, Arguments, std::nullopt,
                                    {StringRef(), Printed.path(), Printed.path()}, 0, 0, &Problem);
  Expected<std::string> HeaderList = Included.read();
  if (!HeaderList)
    return HeaderList.takeError();
  readHeaders(*HeaderList, What.Directory, Headers);
  Expected<std::string> Output = Printed.read();
  if (!Output)
    return Output.takeError();
  if (Failed)
    return createStringError(What.File + " does not compile for " + What.Target +
                             (WithPlugin ? " with the plugin:\n" : " with stock Clang:\n") +
                             Problem + withoutRemarks(*Output));
  Expected<std::string> Text = Assembly.read();
  if (!Text)
    return Text.takeError();
  return Build{parseListing(*Text), parseMessages(*Output)};
}

} // namespace

bool Job::isOptimised() const {
  auto Last = find_if(reverse(Flags), [](StringRef Flag) { return Flag.starts_with("-O"); });
  return Last != Flags.rend() && *Last != "-O0";
}

Expected<Outcome> Job::run(StringRef Clang, std::vector<std::string> &Headers) const {
  // The user's own config file may load the plugin, which must then leave the code alone.
  Expected<Build> Stock =
      compile(*this, Clang, false,
              {"-isystem", headerSearchPath(), "-include", "wavefold/wave_size_macros.h",
               "-fplugin-arg-wavefold-checks-only"},
              Headers);
  if (!Stock)
    return Stock.takeError();

  Capture Record;
  Expected<Build> Ours = compile(*this, Clang, true,
                                 {"--config=" + installPrefix() + "/share/wavefold/clang-" +
                                      utostr(LLVM_VERSION_MAJOR) + ".cfg",
                                  "-Xclang", "-opt-record-file", "-Xclang", Record.path().str(),
                                  "-Xclang", "-opt-record-passes", "-Xclang", "wavefold"},
                                 Headers);
  if (!Ours)
    return Ours.takeError();
  Expected<std::string> RecordText = Record.read();
  if (!RecordText)
    return RecordText.takeError();
  auto Remarks = parseRemarks(*RecordText);
  if (!Remarks)
    return Remarks.takeError();

  // A function that only one of the builds left out of line has nothing to be compared with.
  Outcome Result{{}, std::move(Ours->Messages)};
  for (auto &[Symbol, Code] : Ours->Functions)
    if (auto *Before = Stock->Functions.find(Symbol); Before != Stock->Functions.end())
      Result.Functions.push_back({File, Target, Symbol, std::move(Before->second), std::move(Code),
                                  std::move((*Remarks)[Symbol])});
  return Result;
}

} // namespace wavefold::report
