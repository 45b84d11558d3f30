#include "clang-plugin/TargetSpecificText.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace wavefold {

static bool namesTargetMacro(StringRef Text) {
  constexpr llvm::StringLiteral Prefixes[] = {
      "__HIP_DEVICE_COMPILE__",  "__HIP_ARCH", "__CUDA_ARCH__",
      "__AMDGCN_WAVEFRONT_SIZE", "__gfx",      "__GFX"};
  return llvm::any_of(Prefixes, [&](StringRef Prefix) { return Text.contains(Prefix); });
}

StringRef TargetSpecificText::textOf(SourceRange Range) const {
  const SourceManager &Sources = PP.getSourceManager();
  return Lexer::getSourceText(Sources.getExpansionRange(Range), Sources, PP.getLangOpts());
}

void TargetSpecificText::noteCondition(SourceLocation IfAt, SourceRange Condition) {
  if (namesTargetMacro(textOf(Condition)))
    Open.insert(IfAt);
}

void TargetSpecificText::If(SourceLocation Where, SourceRange Condition, ConditionValueKind) {
  noteCondition(Where, {Where, Condition.getEnd()});
}

void TargetSpecificText::Elif(SourceLocation Where, SourceRange Condition, ConditionValueKind,
                              SourceLocation IfAt) {
  noteCondition(IfAt, {Where, Condition.getEnd()});
}

void TargetSpecificText::Ifdef(SourceLocation Where, const Token &Name, const MacroDefinition &) {
  noteCondition(Where, Name.getLocation());
}

void TargetSpecificText::Endif(SourceLocation Where, SourceLocation IfAt) {
  if (Open.erase(IfAt))
    Closed[PP.getSourceManager().getFileID(IfAt)].emplace_back(IfAt, Where);
}

void TargetSpecificText::SourceRangeSkipped(SourceRange Skipped, SourceLocation EndAt) {
  if (PP.getSourceManager().isInSystemHeader(Skipped.getBegin()) ||
      (Open.empty() && !covers(EndAt)))
    return;
  auto InName = [](char C) { return isAsciiIdentifierContinue(C) || !isASCII(C); };
  for (StringRef Text = textOf(Skipped); !(Text = Text.drop_until(InName)).empty();
       Text = Text.drop_while(InName))
    HiddenIdentifiers.insert(Text.take_while(InName));
}

bool TargetSpecificText::covers(SourceLocation Where) const {
  const SourceManager &Sources = PP.getSourceManager();
  for (; Where.isMacroID(); Where = Sources.getImmediateExpansionRange(Where).getBegin())
    if (namesTargetMacro(Lexer::getImmediateMacroName(Where, Sources, PP.getLangOpts())) ||
        covers(Sources.getImmediateSpellingLoc(Where)))
      return true;
  auto Found = Closed.find(Sources.getFileID(Where));
  return Found != Closed.end() && llvm::any_of(Found->second, [&](SourceRange Range) {
           return Range.getBegin() <= Where && Where <= Range.getEnd();
         });
}

bool TargetSpecificText::affects(const Stmt &S, llvm::DenseSet<const Decl *> &Seen) const {
  if (covers(S.getBeginLoc()))
    return true;
  const ValueDecl *Used = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
    Used = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&S))
    Used = Member->getMemberDecl();

  const Stmt *Definition = nullptr;
  if (Used && Seen.insert(Used).second) {
    if (const auto *Variable = dyn_cast<VarDecl>(Used))
      Definition = Variable->getAnyInitializer();
    else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Used))
      Definition = Enumerator->getInitExpr();
    else if (const auto *Function = dyn_cast<FunctionDecl>(Used))
      Definition = Function->isConstexpr() ? Function->getBody() : nullptr;
  }
  auto Affected = [&](const Stmt *Part) { return Part && affects(*Part, Seen); };
  return Affected(Definition) || llvm::any_of(S.children(), Affected);
}

bool TargetSpecificText::affects(const Expr &E) const {
  llvm::DenseSet<const Decl *> Seen;
  return affects(E, Seen);
}

} // namespace wavefold
