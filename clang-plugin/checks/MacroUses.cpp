#include "clang-plugin/checks/MacroUses.h"

#include "clang-plugin/source/WaveSizeMacro.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace wavefold {

bool MacroUses::quotesArguments(SourceLocation Where) const {
  return Where.isMacroID() && QuotingCalls.contains(PP.getSourceManager().getExpansionLoc(Where));
}

bool MacroUses::repeatsArguments(SourceLocation Where) const {
  return Where.isMacroID() && RepeatingCalls.contains(PP.getSourceManager().getExpansionLoc(Where));
}

bool MacroUses::dropsName(const IdentifierInfo *Name, SourceRange Within) const {
  CharSourceRange Text = PP.getSourceManager().getExpansionRange(Within);
  auto Next = DroppedNames.lower_bound({Name, Text.getBegin()});
  return Next != DroppedNames.end() && Next->first == Name && Next->second <= Text.getEnd();
}

void MacroUses::MacroExpands(const Token &Name, const MacroDefinition &Definition, SourceRange,
                             const MacroArgs *Arguments) {
  note(Name, /*Expands=*/true);
  if (!Arguments)
    return;
  SourceLocation Call = PP.getSourceManager().getExpansionLoc(Name.getLocation());
  if (PP.getSourceManager().isInSystemHeader(Call))
    return;
  const MacroInfo &Macro = *Definition.getMacroInfo();
  if (llvm::any_of(Macro.tokens(),
                   [](const Token &Part) { return Part.isOneOf(tok::hash, tok::hashhash); }))
    QuotingCalls.insert(Call);

  // A shim for __shfl_sync or __syncwarp drops its mask in every HIP build.
  bool IsShim = Name.getIdentifierInfo()->getName().starts_with("__") &&
                Name.getIdentifierInfo()->getName().contains("_sync");
  for (unsigned Index : llvm::seq(Macro.getNumParams())) {
    auto Uses = llvm::count_if(Macro.tokens(), [&](const Token &Part) {
      return Part.getIdentifierInfo() == Macro.params()[Index];
    });
    if (Uses > 1)
      RepeatingCalls.insert(Call);
    if (Uses == 0 && !IsShim)
      for (const Token *Part = Arguments->getUnexpArgument(Index); Part->isNot(tok::eof); ++Part)
        if (Part->is(tok::identifier))
          DroppedNames.emplace(Part->getIdentifierInfo(), Call);
  }
}

void MacroUses::MacroDefined(const Token &, const MacroDirective *Directive) {
  for (const Token &Part : Directive->getMacroInfo()->tokens())
    note(Part, /*Expands=*/true);
}

bool MacroUses::isUsersText(SourceLocation Where) const {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef File = Sources.getFilename(Where);
  return !File.empty() && !Sources.isInSystemHeader(Where);
}

bool MacroUses::hasTrueValue(const IdentifierInfo &Macro) const {
  const MacroInfo *Info = PP.getMacroInfo(&Macro);
  if (!Info || Info->getNumTokens() != 1 || isUsersText(Info->getDefinitionLoc()))
    return false;
  const Token &Value = Info->getReplacementToken(0);
  if (&Macro == Short && Value.getIdentifierInfo() == Long)
    return hasTrueValue(*Long);
  return PP.getSpelling(Value) == std::to_string(WaveSize);
}

void MacroUses::note(const Token &Name, bool Expands) {
  if (Name.isNot(tok::identifier) ||
      (Name.getIdentifierInfo() != Short && Name.getIdentifierInfo() != Long))
    return;
  SourceLocation Where = PP.getSourceManager().getSpellingLoc(Name.getLocation());
  if (isUsersText(Where))
    WaveSizeUses.push_back({Where, Expands && hasTrueValue(*Name.getIdentifierInfo())});
}

void MacroUses::noteCondition(SourceRange Directive) {
  const SourceManager &Sources = PP.getSourceManager();
  if (PP.getLangOpts().CUDAIsDevice || !isUsersText(Directive.getBegin()))
    return;
  StringRef Text =
      Lexer::getSourceText(Sources.getExpansionRange(Directive), Sources, PP.getLangOpts());
  if (!Text.contains(WaveSizeMacro))
    return;
  const MacroInfo *Macro = PP.getMacroInfo(Text.contains(Long->getName()) ? Long : Short);
  if (Macro ? isSuppliedOnDemand(Macro->getDefinitionLoc(), Sources) : !Text.contains("def"))
    HostWaveSizeTests.push_back({Directive.getBegin(), Macro != nullptr});
}

} // namespace wavefold
