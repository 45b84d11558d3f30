#include "tools/report/Job.h"

#include "tools/report/Remarks.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace clang::tooling;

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

std::string pathFrom(StringRef Directory, StringRef Path) {
  return sys::path::is_absolute(Path) ? Path.str() : (Directory + "/" + Path).str();
}

bool loadsWavefold(StringRef Flag) {
  return sys::path::filename(Flag).contains("wavefold-") && Flag.ends_with(".so");
}

bool isWavefoldConfig(StringRef Flag) {
  return sys::path::filename(sys::path::parent_path(Flag)) == "wavefold" && Flag.ends_with(".cfg");
}

/// These would put the generated code somewhere other than in the listing.
bool defersCodeGeneration(StringRef Flag) {
  return is_contained({"-c", "-fgpu-rdc", "--offload-new-driver", "--hip-link"}, Flag) ||
         Flag.starts_with("-flto") || Flag.starts_with("-foffload-lto") ||
         Flag.contains("-save-temps");
}

Expected<Listing> compile(const Job &What, const Toolchain &Tools, bool WithPlugin,
                          ArrayRef<std::string> Extra) {
  Capture Assembly, Messages;
  std::string Architecture = "--offload-arch=" + What.Target;
  std::vector<StringRef> Arguments = {Tools.Clang, "--driver-mode=g++", "-working-directory",
                                      What.Directory};
  append_range(Arguments, Extra);
  for (StringRef Flag : What.Flags)
    if (WithPlugin || !Flag.starts_with("-fplugin-arg-wavefold-"))
      Arguments.push_back(Flag);
  Arguments.insert(Arguments.end(),
                   {Architecture, "--cuda-device-only", "--no-gpu-bundle-output", "-fverbose-asm",
                    "-w", "-S", "-o", Assembly.path(), "-x", "hip", What.File});

  std::string Problem;
  if (sys::ExecuteAndWait(Tools.Clang, Arguments, std::nullopt,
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

bool compiles(const CompileCommand &Command, StringRef File) {
  return sys::fs::equivalent(pathFrom(Command.Directory, Command.Filename), File);
}

Expected<std::vector<Job>> Job::plan(const CompileCommand &Command, ArrayRef<std::string> Targets) {
  ArgumentsAdjuster Strip =
      combineAdjusters(getClangStripOutputAdjuster(), getClangStripDependencyFileAdjuster());
  CommandLineArguments Words = Strip(Command.CommandLine, Command.Filename);
  Job Base{Command.Directory, Command.Filename, "", {}};
  // hipcc optimises unless it is told otherwise.
  if (!Words.empty() && sys::path::stem(Words.front()) == "hipcc")
    Base.Flags.emplace_back("-O3");

  std::vector<std::string> Named;
  for (size_t Index = 1; Index < Words.size(); ++Index) {
    StringRef Word = Words[Index], Next = Index + 1 < Words.size() ? Words[Index + 1] : StringRef();
    if (Word.consume_front("--offload-arch=") || Word.consume_front("--cuda-gpu-arch=") ||
        Word.consume_front("--amdgpu-target="))
      append_range(Named, map_range(split(Word, ','), [](StringRef Name) { return Name.str(); }));
    else if ((Word == "--config" && isWavefoldConfig(Next)) ||
             (Word == "-Xoffload-linker" && loadsWavefold(Next)))
      ++Index;
    else if (!loadsWavefold(Word) && !isWavefoldConfig(Word) && !defersCodeGeneration(Word) &&
             !compiles(Command, pathFrom(Command.Directory, Word)))
      Base.Flags.push_back(Word.str());
  }

  std::vector<Job> Jobs;
  for (const std::string &Target : Targets.empty() ? ArrayRef(Named) : Targets) {
    Base.Target = Target;
    Jobs.push_back(Base);
  }
  if (Jobs.empty())
    return createStringError("no GPU is named for " + Command.Filename +
                             "; add --offload-arch=gfx942 or the like");
  return Jobs;
}

Expected<std::vector<Comparison>> Job::run(const Toolchain &Tools) const {
  std::vector<std::string> StockFlags = {"-isystem", Tools.Prefix + "/include"};
  // Newer Clangs cannot parse HIP's older headers without the macro that the plugin supplies.
  bool IsWave32 =
      StringRef(Target).starts_with("gfx1") && !is_contained(Flags, "-mwavefrontsize64");
  for (StringRef Macro : {"-D__AMDGCN_WAVEFRONT_SIZE=", "-D__AMDGCN_WAVEFRONT_SIZE__="})
    StockFlags.push_back((Macro + (IsWave32 ? "32" : "64")).str());
  Expected<Listing> Stock = compile(*this, Tools, false, StockFlags);
  if (!Stock)
    return Stock.takeError();

  Capture Record;
  Expected<Listing> Ours = compile(
      *this, Tools, true,
      {"--config=" + Tools.Prefix + "/share/wavefold/clang-" + utostr(LLVM_VERSION_MAJOR) + ".cfg",
       "-Xclang", "-opt-record-file", "-Xclang", Record.path().str(), "-Xclang",
       "-opt-record-passes", "-Xclang", "wavefold"});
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
