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

Expected<Listing> compile(const Job &What, StringRef Clang, bool WithPlugin,
                          ArrayRef<std::string> Extra) {
  Capture Assembly, Messages;
  std::string Architecture = "--offload-arch=" + What.Target;
  std::vector<StringRef> Arguments = {Clang, "--driver-mode=g++", "-working-directory",
                                      What.Directory};
  append_range(Arguments, Extra);
  for (StringRef Flag : What.Flags)
    if (WithPlugin || !Flag.starts_with("-fplugin-arg-wavefold-"))
      Arguments.push_back(Flag);
  Arguments.insert(Arguments.end(),
                   {Architecture, "--cuda-device-only", "--no-gpu-bundle-output", "-fverbose-asm",
                    "-w", "-S", "-o", Assembly.path(), "-x", "hip", What.File});

  std::string Problem;
  if (sys::ExecuteAndWait(Clang, Arguments, std::nullopt,
                          {StringRef(), Messages.path(), Messages.path()}, 0, 0, &Problem)) {
    Expected<std::string> Output = Messages.read();
    if (!Output)
      return Output.takeError();
    return createStringError(What.File + " does not compile for " + What.Target +
                             (WithPlugin ? " with the plugin:\n" : " with stock Clang:\n") +
                             Problem + *Output);
  }
  Expected<std::string> Text = Assembly.read();
  if (!Text)
    return Text.takeError();
  return parseListing(*Text);
}

} // namespace

bool Job::isOptimised() const {
  auto Last = find_if(reverse(Flags), [](StringRef Flag) { return Flag.starts_with("-O"); });
  return Last != Flags.rend() && *Last != "-O0";
}

Expected<std::vector<Comparison>> Job::run(StringRef Clang) const {
  // The user's own config file may load the plugin, which must then leave the code alone.
  Expected<Listing> Stock =
      compile(*this, Clang, false,
              {"-isystem", headerSearchPath(), "-include", "wavefold/wave_size_macros.h",
               "-fplugin-arg-wavefold-checks-only"});
  if (!Stock)
    return Stock.takeError();

  Capture Record;
  Expected<Listing> Ours = compile(*this, Clang, true,
                                   {"--config=" + installPrefix() + "/share/wavefold/clang-" +
                                        utostr(LLVM_VERSION_MAJOR) + ".cfg",
                                    "-Xclang", "-opt-record-file", "-Xclang", Record.path().str(),
                                    "-Xclang", "-opt-record-passes", "-Xclang", "wavefold"});
  if (!Ours)
    return Ours.takeError();
  Expected<std::string> RecordText = Record.read();
  if (!RecordText)
    return RecordText.takeError();
  auto Remarks = parseRemarks(*RecordText);
  if (!Remarks)
    return Remarks.takeError();

  // A function that only one of the builds left out of line has nothing to be compared with.
  std::vector<Comparison> Results;
  for (auto &[Symbol, Code] : *Ours)
    if (auto *Before = Stock->find(Symbol); Before != Stock->end())
      Results.push_back({File, Target, Symbol, std::move(Before->second), std::move(Code),
                         std::move((*Remarks)[Symbol])});
  return Results;
}

} // namespace wavefold::report
