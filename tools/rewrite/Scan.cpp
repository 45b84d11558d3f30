#include "tools/rewrite/Scan.h"

#include "clang-plugin/checks/CheckConsumer.h"
#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/ConstantWarpSize.h"
#include "clang-plugin/source/Prelude.h"
#include "tools/rewrite/Passes.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;
using tooling::CompileCommand;

namespace wavefold {
namespace {

using Texts = std::map<std::string, std::string>;

struct Parse {
  const CheckSet &Chosen;
  const Texts &Edited;
  /// Whether warpSize is a constant, and 32-bit masks pass, as before ROCm 7.
  bool IsLenient = false;
  Scan Result = {};
  /// Whether the last pass reached the checks.
  bool Checked = false;
  std::set<unsigned> WaveSizes = {};
};

struct ConstantWarpSize : ASTConsumer {
  explicit ConstantWarpSize(unsigned WaveSize) : WaveSize(WaveSize) {}
  bool HandleTopLevelDecl(DeclGroupRef Parsed) override {
    makeWarpSizeConstant(Parsed, WaveSize);
    return true;
  }
  unsigned WaveSize;
};

class CheckAction : public ASTFrontendAction {
public:
  explicit CheckAction(Parse &State) : State(State) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
    for (const auto &[Path, Text] : State.Edited)
      if (OptionalFileEntryRef File = Compiler.getFileManager().getOptionalFileRef(Path))
        Compiler.getSourceManager().overrideFileContents(*File, llvm::MemoryBufferRef(Text, Path));
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    SourceManager &Sources = Compiler.getSourceManager();
    addPrelude(Compiler.getPreprocessor(), /*ChecksOnly=*/false);
    if (Compiler.getLangOpts().CUDAIsDevice)
      State.WaveSizes.insert(waveSizeOf(Compiler));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (State.IsLenient) {
      Compiler.getDiagnostics().setErrorLimit(0);
      Compiler.getDiagnostics().setErrorsAsFatal(false);
      Consumers.push_back(std::make_unique<ConstantWarpSize>(waveSizeOf(Compiler)));
    }
    Consumers.push_back(
        createCheckConsumer(Compiler, State.Chosen, [&](ArrayRef<Finding> Findings) {
          State.Checked = true;
          for (const Finding &Found : Findings)
            record(Found, Sources);
        }));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    for (const auto &Entry : llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end())) {
      SmallString<256> Path = Entry.first.getName();
      Sources.getFileManager().makeAbsolutePath(Path);
      State.Result.Inputs.emplace(Entry.first.getUniqueID(), Path);
    }
  }

  void record(const Finding &Found, const SourceManager &Sources) {
    auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Found.Where));
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    SmallString<256> Path;
    if (!Entry ||
        Sources.getFileManager().getVirtualFileSystem().getRealPath(Entry->getName(), Path))
      return;
    auto [Known, IsNew] = State.Result.Files.try_emplace(Path.str().str());
    if (IsNew)
      Known->second.Text = Sources.getBufferData(File);
    bool EditsHere = !Found.Edits.empty() && Sources.getFileID(Found.Edits.front().Begin) == File;
    Known->second.add({Offset, Found.Id}, {Found.Message, EditsHere ? textEdits(Found, Sources)
                                                                    : std::vector<TextEdit>()});
  }

  Parse &State;
};

/// Gives Clang's messages for the first pass that fails.
std::string runPasses(const CompileCommand &Command, StringRef OnlyGpu, Parse &State) {
  // Each thread has a working directory of its own.
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk(llvm::vfs::createPhysicalFileSystem().release());
  if (std::error_code Failure = Disk->setCurrentWorkingDirectory(Command.Directory))
    return "cannot enter '" + Command.Directory + "': " + Failure.message() + "\n";

  std::string Messages;
  llvm::raw_string_ostream Stream(Messages);
  compat::OwnedDiagnosticOptions Options;
  TextDiagnosticPrinter Printer(Stream, Options.get());
  DiagnosticsEngine Diags(new DiagnosticIDs, Options.get(), &Printer, /*ShouldOwnClient=*/false);
  Diags.setIgnoreAllWarnings(true);
  std::vector<Arguments> Passes = passesOf(Command, OnlyGpu, Diags, Disk);
  bool Parsed = !Passes.empty() && llvm::all_of(Passes, [&](const Arguments &Pass) {
    auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
    tooling::ToolInvocation Invocation(Pass, std::make_unique<CheckAction>(State), Files.get());
    Invocation.setDiagnosticConsumer(&Printer);
    State.Checked = false;
    return Invocation.run() || (State.IsLenient && State.Checked);
  });
  return Parsed ? "" : Messages.empty() ? "its command compiles nothing\n" : Messages;
}

} // namespace

void SourceFile::add(std::pair<unsigned, Check> Place, const Warning &Found) {
  Warning &Known = Warnings.try_emplace(Place, Found).first->second;
  if (Known.Edits != Found.Edits)
    Known.Edits.clear();
}

Scan scan(const CompileCommand &Command, const CheckSet &Chosen) {
  Texts Unedited;
  Parse State{Chosen, Unedited};
  if (std::string Errors = runPasses(Command, "", State); !Errors.empty()) {
    State.IsLenient = true;
    State.Result.Files.clear();
    State.Result.Errors = Errors;
    State.Result.MayBeMended = runPasses(Command, "", State).empty();
    if (!State.Result.MayBeMended) {
      State.Result.Files.clear();
      return std::move(State.Result);
    }
  }
  // A file that is written for one family may refuse the other, which is no error.
  for (auto [WaveSize, Gpu] : {std::pair(64, "gfx90a"), {32, "gfx1100"}})
    if (!State.WaveSizes.count(WaveSize) && runPasses(Command, Gpu, State).empty())
      State.Result.AddedGpus.emplace_back(Gpu);
  return std::move(State.Result);
}

std::string errorsAfterEdits(const CompileCommand &Command, const Scan &Before,
                             const Texts &NewTexts) {
  CheckSet None;
  Parse State{None, NewTexts};
  std::string Errors = runPasses(Command, "", State);
  for (const std::string &Gpu : Before.AddedGpus)
    if (Errors.empty())
      Errors = runPasses(Command, Gpu, State);
  return Errors;
}

} // namespace wavefold
