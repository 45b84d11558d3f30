#include "clang-plugin/checks/Rocm7Errors.h"

#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/ConstantWarpSize.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxMacroDepth = 8;
/// From Clang's errors for a value that must be known at compile time, or on the host.
constexpr StringRef ConstantPhrases[] = {"constant",
                                         "variable length array",
                                         "variable-sized",
                                         "explicitly-specified argument",
                                         "expected an integer",
                                         "reference to __host__ variable",
                                         "'operator int'"};

Rocm7Errors::Rocm7Errors(CompilerInstance &Compiler)
    : ForwardingDiagnosticConsumer(Compiler.getDiagnosticClient()), Compiler(Compiler),
      Printer(Compiler.getDiagnosticClient()),
      OwnedPrinter(Compiler.getDiagnostics().takeClient()) {}

Rocm7Errors &Rocm7Errors::watch(CompilerInstance &Compiler) {
  auto *Watcher = new Rocm7Errors(Compiler);
  Compiler.getDiagnostics().setClient(Watcher);
  return *Watcher;
}

bool Rocm7Errors::stop() {
  DiagnosticsEngine &Diags = Compiler.getDiagnostics();
  bool Understood =
      !Diags.hasUncompilableErrorOccurred() ||
      (MaskErrors > 0 && MaskErrors == getNumErrors() && !Diags.hasFatalErrorOccurred());
  // Another plugin may have put a consumer of its own before this one.
  if (Diags.getClient() == this)
    Diags.setClient(&Printer, /*ShouldOwnClient=*/OwnedPrinter.release() != nullptr);
  return Understood;
}

static bool isWarpSize(const Decl *D) {
  const auto *Variable = dyn_cast_if_present<VarDecl>(D);
  return Variable && isWarpSizeObject(*Variable);
}

bool Rocm7Errors::standsForWarpSize(IdentifierInfo &Name, unsigned Depth) const {
  if (const MacroInfo *Macro = Compiler.getPreprocessor().getMacroInfo(&Name))
    return Depth < MaxMacroDepth &&
           llvm::any_of(
               Macro->tokens(),
               [&](const Token &Part) {
                 return Part.is(tok::identifier) &&
                        standsForWarpSize(*Part.getIdentifierInfo(), Depth + 1);
               });
  IdentifierResolver &InScope = Compiler.getSema().IdResolver;
  auto Found = InScope.begin(&Name);
  const auto *Variable = Found == InScope.end() ? nullptr : dyn_cast<VarDecl>(*Found);
  return isWarpSize(Variable) || (Variable && Variable->getType().isConstQualified() &&
                                  restsOn(Variable->getInit(), [](const Stmt &S) {
                                    const auto *Use = dyn_cast<DeclRefExpr>(&S);
                                    return Use && isWarpSize(Use->getDecl());
                                  }));
}

SourceLocation Rocm7Errors::findWarpSize(CharSourceRange Range) const {
  const SourceManager &Sources = Compiler.getSourceManager();
  if (Range.isInvalid() || !Compiler.hasSema())
    return {};
  Range = Sources.getExpansionRange(Range);
  auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
  StringRef Text = Sources.getBufferData(File);
  Lexer Words(Sources.getLocForStartOfFile(File), Compiler.getLangOpts(), Text.begin(),
              Text.begin() + Offset, Text.end());
  for (Token Word;
       Words.LexFromRawLexer(Word), Word.isNot(tok::eof) && Word.getLocation() <= Range.getEnd();)
    if (Word.is(tok::raw_identifier) &&
        standsForWarpSize(*Compiler.getPreprocessor().getIdentifierInfo(Word.getRawIdentifier()),
                          0))
      return Word.getLocation();
  return {};
}

/// Through an engine of its own, as the compiler's is in the middle of a message.
void Rocm7Errors::addNote(SourceLocation Where, StringRef Text) {
  compat::OwnedDiagnosticOptions Options;
  DiagnosticsEngine Notes(new DiagnosticIDs, Options.get(), &Printer, /*ShouldOwnClient=*/false);
  Notes.setSourceManager(&Compiler.getSourceManager());
  Notes.Report(StoredDiagnostic(DiagnosticsEngine::Note,
                                Notes.getCustomDiagID(DiagnosticsEngine::Note, "%0"), Text,
                                FullSourceLoc(Where, Compiler.getSourceManager()), {}, {}));
  Last.NeedsNote = false;
}

void Rocm7Errors::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  NumErrors += Level >= DiagnosticsEngine::Error;
  ForwardingDiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Level != DiagnosticsEngine::Note)
    Last = {Level >= DiagnosticsEngine::Error, false, false, {}};
  SourceLocation Where = Info.getLocation();
  if (!Last.NeedsNote || Where.isInvalid())
    return;
  SmallString<256> Message;
  Info.FormatDiagnostic(Message);

  if (Level != DiagnosticsEngine::Note && Message.str().contains("mask must be a 64-bit integer")) {
    Last.RefusesMask = true;
    ++MaskErrors;
  }
  if (Last.RefusesMask) {
    if (Level == DiagnosticsEngine::Note && Message.starts_with("in instantiation") &&
        !Compiler.getSourceManager().isInSystemHeader(Where))
      addNote(Where,
              "wavefold: write __activemask() for a mask of all lanes, and keep any other mask "
              "in an unsigned long long; wavefold-rewrite --fix does this");
    return;
  }

  Last.WantsConstant |= llvm::any_of(
      ConstantPhrases, [&](StringRef Phrase) { return Message.str().contains(Phrase); });
  SmallVector<CharSourceRange> Ranges(Info.getRanges());
  Ranges.push_back(CharSourceRange::getTokenRange(Where));
  for (CharSourceRange Range : Ranges)
    if (Last.WarpSize.isInvalid())
      Last.WarpSize = findWarpSize(Range);
  if (Last.WantsConstant && Last.WarpSize.isValid())
    addNote(Last.WarpSize,
            "wavefold: warpSize is not a constant since ROCm 7; in device code write "
            "WAVEFOLD_WAVE_SIZE from <wavefold/wave.hpp>, as wavefold-rewrite --fix does, and in "
            "host code read hipDeviceProp_t::warpSize");
}

} // namespace wavefold
