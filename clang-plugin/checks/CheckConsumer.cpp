#include "clang-plugin/checks/CheckConsumer.h"

#include "clang-plugin/checks/Rocm7Errors.h"
#include "clang-plugin/source/WaveSizeMacro.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace wavefold {
namespace {

template <class Callbacks>
const Callbacks &watch(Preprocessor &PP, std::unique_ptr<Callbacks> Owned) {
  const Callbacks &Watcher = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Watcher;
}

class CheckConsumer : public ASTConsumer {
public:
  CheckConsumer(CompilerInstance &Compiler, CheckSet Chosen,
                std::function<void(ArrayRef<Finding>)> Handle)
      : Compiler(Compiler), Chosen(std::move(Chosen)), Handle(std::move(Handle)) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    llvm::TimeTraceScope Timer("wavefold checks");
    if (!Errors.stop())
      return;
    // Few files give the host's pass a reason to look at their code.
    bool IsIdle = Chosen.empty() ||
                  (Chosen == CheckSet{Check::HostWaveSize} && Macros.waveSizeUses().empty() &&
                   Macros.hostWaveSizeTests().empty() && !usesWaveSizeConstant(Context));
    Handle(IsIdle ? std::vector<Finding>()
                  : Checker(Compiler, Macros, Specific, WaveSize).run(Chosen));
  }

private:
  CompilerInstance &Compiler;
  CheckSet Chosen;
  std::function<void(ArrayRef<Finding>)> Handle;
  unsigned WaveSize = waveSizeOf(Compiler);
  Preprocessor &PP = Compiler.getPreprocessor();
  const MacroUses &Macros = watch(PP, std::make_unique<MacroUses>(PP, WaveSize));
  const TargetSpecificText &Specific = watch(PP, std::make_unique<TargetSpecificText>(PP));
  Rocm7Errors &Errors = Rocm7Errors::watch(Compiler);
};

void warn(DiagnosticsEngine &Diags, ArrayRef<Finding> Findings) {
  const SourceManager &Sources = Diags.getSourceManager();
  // Before Clang 20, -Werror does not reach a plugin's warnings.
  unsigned Id = Diags.getCustomDiagID(Diags.getWarningsAsErrors() ? DiagnosticsEngine::Error
                                                                  : DiagnosticsEngine::Warning,
                                      "%0 [%1]");

  // Findings share edits, and -fixit must apply each once.
  std::map<FileID, EditSet> Files;
  std::vector<std::pair<const Finding *, std::vector<TextEdit>>> Warnings;
  auto FileOf = [&](const Finding &Found) { return Sources.getFileID(Found.Edits.front().Begin); };
  for (const Finding &Found : Findings) {
    auto &[Warning, Hints] = Warnings.emplace_back(&Found, std::vector<TextEdit>());
    if (!Found.Edits.empty())
      Hints = Files[FileOf(Found)].add(textEdits(Found, Sources)).value_or(Hints);
  }
  auto Position = [&](const Finding &Found) {
    return std::pair(Sources.getFileLoc(Found.Where), Found.Id);
  };
  llvm::sort(Warnings,
             [&](const auto &A, const auto &B) { return Position(*A.first) < Position(*B.first); });

  for (auto &[Found, Hints] : Warnings) {
    if (auto Pending = Hints.empty() ? Files.end() : Files.find(FileOf(*Found));
        Pending != Files.end()) {
      if (auto Include = Pending->second.missingInclude(Sources.getBufferData(Pending->first)))
        Hints.push_back(*Include);
      Files.erase(Pending);
    }
    DiagnosticBuilder Report = Diags.Report(Found->Where, Id);
    Report << Found->Message << infoOf(Found->Id).tag();
    for (const TextEdit &Hint : Hints)
      Report << FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Sources.getComposedLoc(FileOf(*Found), Hint.Begin),
                                        Sources.getComposedLoc(FileOf(*Found), Hint.End)),
          Hint.Text);
  }
}

} // namespace

unsigned waveSizeOf(const CompilerInstance &Compiler) {
  const TargetInfo &Info = Compiler.getTarget();
  return Info.getTriple().isAMDGCN() ? Info.getGridValue().GV_Warp_Size : 64;
}

std::vector<TextEdit> textEdits(const Finding &Found, const SourceManager &Sources) {
  std::vector<TextEdit> Edits;
  for (const Edit &Change : Found.Edits)
    Edits.push_back(
        {Sources.getFileOffset(Change.Begin), Sources.getFileOffset(Change.End), Change.Text});
  return Edits;
}

std::unique_ptr<ASTConsumer> createCheckConsumer(CompilerInstance &Compiler, CheckSet Chosen,
                                                 std::function<void(ArrayRef<Finding>)> Handle) {
  // The host pass sees device code that may be meant for any GPU, or for none.
  if (!Compiler.getLangOpts().CUDAIsDevice)
    for (Check Bug : checksNamed("bugs"))
      if (Bug != Check::HostWaveSize)
        Chosen.erase(Bug);
  return std::make_unique<CheckConsumer>(Compiler, std::move(Chosen), std::move(Handle));
}

std::unique_ptr<ASTConsumer> createWarningConsumer(CompilerInstance &Compiler, CheckSet Chosen) {
  return createCheckConsumer(Compiler, std::move(Chosen), [&Compiler](ArrayRef<Finding> Findings) {
    // host-wave-size, the host's one check, stops no build that the supplied macro lets through.
    DiagnosticsEngine &Diags = Compiler.getDiagnostics();
    bool AreErrors = Diags.getWarningsAsErrors();
    Diags.setWarningsAsErrors(AreErrors && Compiler.getLangOpts().CUDAIsDevice);
    warn(Diags, Findings);
    Diags.setWarningsAsErrors(AreErrors);
  });
}

} // namespace wavefold
