#include "tools/rewrite/Scan.h"

#include "clang-plugin/checks/CheckConsumer.h"
#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/Prelude.h"
#include "tools/rewrite/Passes.h"
#include "clang/Frontend/CompilerInstance.h"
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
  Scan Result = {};
  std::set<unsigned> WaveSizes = {};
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
    return createCheckConsumer(Compiler, State.Chosen, [&](ArrayRef<Finding> Findings) {
      for (const Finding &Found : Findings)
        record(Found, Sources);
    });
  }

  void EndSourceFileAction() override {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    for (const auto &Entry : llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
      State.Result.Inputs.insert(Entry.first.getUniqueID());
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
    return Invocation.run();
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
  if (std::string Errors = runPasses(Command, "", State); !Errors.empty())
    return {{}, {}, Errors, {}};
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
