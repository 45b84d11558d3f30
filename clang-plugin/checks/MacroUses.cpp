#include "clang-plugin/checks/MacroUses.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace wavefold {

bool MacroUses::quotesArguments(SourceLocation Where) const {
  return QuotingCalls.contains(PP.getSourceManager().getExpansionLoc(Where));
}

void MacroUses::MacroExpands(const Token &Name, const MacroDefinition &Definition, SourceRange,
                             const MacroArgs *Arguments) {
  note(Name, /*Expands=*/true);
  if (Arguments && llvm::any_of(Definition.getMacroInfo()->tokens(), [](const Token &Part) {
        return Part.isOneOf(tok::hash, tok::hashhash);
      }))
    QuotingCalls.insert(PP.getSourceManager().getExpansionLoc(Name.getLocation()));
}

void MacroUses::MacroDefined(const Token &, const MacroDirective *Directive) {
  for (const Token &Part : Directive->getMacroInfo()->tokens())
    note(Part, /*Expands=*/true);
}

bool MacroUses::isUsersText(SourceLocation Where) const {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef File = Sources.getFilename(Where);
  return !File.empty() && !Sources.isInSystemHeader(Where) && !File.ends_with("wavefold/prelude.h");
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

} // namespace wavefold
