#include "clang-plugin/source/TargetSpecificText.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace wavefold {

static void forEachName(StringRef Text, llvm::function_ref<void(StringRef)> Visit) {
  auto InName = [](char C) { return isAsciiIdentifierContinue(C) || !isASCII(C); };
  for (; !(Text = Text.drop_until(InName)).empty(); Text = Text.drop_while(InName))
    Visit(Text.take_while(InName));
}

bool TargetSpecificText::isTargetMacro(StringRef Name) const {
  constexpr llvm::StringLiteral Prefixes[] = {"__HIP_DEVICE_COMPILE__",
                                              "__HIP_ARCH",
                                              "__CUDA_ARCH__",
                                              "__AMDGCN",
                                              "__AMDGPU",
                                              "__amdgcn",
                                              "__gfx",
                                              "__GFX",
                                              "WAVEFOLD_WAVE_SIZE"};
  return DerivedMacros.contains(Name) ||
         llvm::any_of(Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

void TargetSpecificText::addWithExpansions(StringRef Name, llvm::StringSet<> &Names) const {
  const IdentifierTable &Known = PP.getIdentifierTable();
  for (SmallVector<StringRef> Pending = {Name}; !Pending.empty();) {
    auto Found = Known.find(Pending.back());
    if (!Names.insert(Pending.pop_back_val()).second || Found == Known.end())
      continue;
    if (const MacroInfo *Macro = PP.getMacroInfo(Found->second))
      for (const Token &Part : Macro->tokens())
        if (Part.is(tok::identifier))
          Pending.push_back(Part.getIdentifierInfo()->getName());
  }
}

StringRef TargetSpecificText::textOf(SourceRange Range) const {
  const SourceManager &Sources = PP.getSourceManager();
  return Lexer::getSourceText(Sources.getExpansionRange(Range), Sources, PP.getLangOpts());
}

void TargetSpecificText::noteCondition(SourceLocation IfAt, SourceRange Condition) {
  // System headers have thousands of conditions, and expanding them all would show in the time.
  bool Expands = !PP.getSourceManager().isInSystemHeader(IfAt), OnTarget = false;
  llvm::StringSet<> Expanded;
  forEachName(textOf(Condition), [&](StringRef Name) {
    OnTarget |= isTargetMacro(Name) || Name.starts_with("__builtin_amdgcn");
    if (Expands)
      addWithExpansions(Name, Expanded);
  });
  if (OnTarget ||
      llvm::any_of(Expanded.keys(), [&](StringRef Name) { return isTargetMacro(Name); }))
    Open.insert(IfAt);
}

void TargetSpecificText::noteChange(const Token &Macro) {
  // A system header means the same, whichever branch is the first to include it.
  const SourceManager &Sources = PP.getSourceManager();
  if (llvm::any_of(Open, [&](SourceLocation IfAt) {
        return !Sources.isInSystemHeader(Macro.getLocation()) ||
               Sources.isWrittenInSameFile(IfAt, Macro.getLocation());
      }))
    DerivedMacros.insert(Macro.getIdentifierInfo()->getName());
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
  const SourceManager &Sources = PP.getSourceManager();
  bool IsUsers = !Sources.isInSystemHeader(EndAt);
  if (!covers(EndAt) && llvm::none_of(Open, [&](SourceLocation IfAt) {
        return IsUsers || Sources.isWrittenInSameFile(IfAt, EndAt);
      }))
    return;
  StringRef Previous;
  forEachName(textOf(Skipped), [&](StringRef Name) {
    if (Previous == "define" || Previous == "undef")
      DerivedMacros.insert(Name);
    if (IsUsers)
      addWithExpansions(Name, HiddenIdentifiers);
    Previous = Name;
  });
}

bool TargetSpecificText::hidesNameIn(SourceRange Range) const {
  bool Found = false;
  if (Range.isValid())
    forEachName(textOf(Range), [&](StringRef Name) { Found |= HiddenIdentifiers.contains(Name); });
  return Found;
}

ArrayRef<SourceRange> TargetSpecificText::regionsEndingAfter(SourceLocation Where) const {
  auto Found = Closed.find(PP.getSourceManager().getFileID(Where));
  if (Found == Closed.end())
    return {};
  return {llvm::partition_point(Found->second,
                                [&](SourceRange Region) { return Region.getEnd() < Where; }),
          Found->second.end()};
}

bool TargetSpecificText::interrupts(SourceRange Range) const {
  CharSourceRange InFile = PP.getSourceManager().getExpansionRange(Range);
  ArrayRef<SourceRange> Later = regionsEndingAfter(InFile.getBegin());
  return !Later.empty() && Later.front().getEnd() < InFile.getEnd();
}

bool TargetSpecificText::covers(SourceLocation Where) const {
  const SourceManager &Sources = PP.getSourceManager();
  for (; Where.isMacroID(); Where = Sources.getImmediateExpansionRange(Where).getBegin())
    if (isTargetMacro(Lexer::getImmediateMacroName(Where, Sources, PP.getLangOpts())) ||
        covers(Sources.getImmediateSpellingLoc(Where)))
      return true;
  if (Where.isInvalid())
    return false;
  return llvm::any_of(regionsEndingAfter(Where),
                      [&](SourceRange Region) { return Region.getBegin() <= Where; }) ||
         (!Sources.isInSystemHeader(Where) &&
          covers(Sources.getIncludeLoc(Sources.getFileID(Where))));
}

} // namespace wavefold
