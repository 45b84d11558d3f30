#include "clang-plugin/checks/Fix.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavefold {

/// A macro's body serves other uses too, and may differ in another build. Its arguments do not.
bool Fix::isWrittenInPlace(SourceLocation Where) const {
  const SourceManager &Sources = Context.getSourceManager();
  if (Macros.quotesArguments(Where))
    return false;
  while (Sources.isMacroArgExpansion(Where))
    Where = Sources.getImmediateSpellingLoc(Where);
  return Where.isValid() && Where.isFileID();
}

CharSourceRange Fix::inFile(SourceRange Tokens) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                  Context.getSourceManager(), Context.getLangOpts());
}

void Fix::add(SourceLocation Begin, SourceLocation End, StringRef Text) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Begin.isInvalid() || End.isInvalid() || End <= Begin ||
      !Sources.isWrittenInSameFile(Begin, End) ||
      (!Edits.empty() && !Sources.isWrittenInSameFile(Begin, Edits.front().Begin)))
    return abandon();

  auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  StringRef Buffer = Sources.getBufferData(File);
  Lexer Dropped(Sources.getLocForStartOfFile(File), Context.getLangOpts(), Buffer.begin(),
                Buffer.begin() + Offset, Buffer.end());
  Dropped.SetCommentRetentionState(true);
  std::string Comments;
  for (Token Part; Dropped.LexFromRawLexer(Part), Part.getLocation() < End;) {
    if (Part.is(tok::hash))
      return abandon();
    if (Part.isNot(tok::comment))
      continue;
    StringRef Rest = Buffer.substr(Sources.getFileOffset(Part.getLocation()));
    size_t Length = Rest.starts_with("//") ? Rest.find_first_not_of(" \t\r\n", Part.getLength())
                                           : Part.getLength();
    Comments += " " + Rest.take_front(Length).str();
  }
  std::string New = Comments + Text.str();
  // `return(1)` must not become `return1ull`.
  auto Join = [](StringRef Left, StringRef Right) {
    return !Left.empty() && !Right.empty() && isAsciiIdentifierContinue(Left.back()) &&
           isAsciiIdentifierContinue(Right.front());
  };
  if (Join(Buffer.take_front(Offset), New))
    New = " " + New;
  if (Join(New, Buffer.substr(Sources.getFileOffset(End))))
    New += " ";
  Edits.push_back({Begin, End, New});
}

Fix &Fix::replaceAround(SourceRange Tokens, ArrayRef<const Expr *> Kept,
                        ArrayRef<std::string> Texts) {
  if (!isWrittenInPlace(Tokens.getBegin()) || !isWrittenInPlace(Tokens.getEnd()))
    abandon();
  CharSourceRange Whole = inFile(Tokens);
  SourceLocation Begin = Whole.getBegin();
  for (auto [Operand, Before] : llvm::zip(Kept, Texts)) {
    CharSourceRange Range = inFile(Operand->getSourceRange());
    add(Begin, Range.getBegin(), Before);
    Begin = Range.getEnd();
  }
  add(Begin, Whole.getEnd(), Texts.back());
  return *this;
}

Fix &Fix::replaceByUnsigned(const Expr &E, const Twine &Text) {
  QualType Type = E.getType().getCanonicalType().getUnqualifiedType();
  if (!Type->isIntegerType())
    abandon();
  if (Type == Context.UnsignedIntTy)
    return replace(E.getSourceRange(), Text);
  return replace(E.getSourceRange(), "static_cast<" + Type.getAsString() + ">(" + Text + ")");
}

Fix &Fix::replaceType(TypeLoc Written, const Twine &Text) {
  if (Macros.repeatsArguments(Written.getBeginLoc()))
    abandon();
  return replace(Written.getSourceRange(), Text);
}

Fix &Fix::replaceConstant(const Expr &E, const Twine &Text) {
  if (Macros.quotesArguments(E.getBeginLoc()) || Macros.repeatsArguments(E.getBeginLoc()))
    abandon();
  CharSourceRange Range = inFile(E.getSourceRange());
  add(Range.getBegin(), Range.getEnd(), Text.str());
  return *this;
}

CharSourceRange Fix::partOf(const CallExpr &Call, SourceRange Tokens) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Close = Call.getRParenLoc(), Begin = Tokens.getBegin(), End = Tokens.getEnd();
  // The call as a whole may be an argument of other macros.
  for (; Sources.isMacroArgExpansion(Close); Close = Sources.getImmediateSpellingLoc(Close)) {
    if (!Sources.isMacroArgExpansion(Begin) || !Sources.isMacroArgExpansion(End))
      return {};
    Begin = Sources.getImmediateSpellingLoc(Begin);
    End = Sources.getImmediateSpellingLoc(End);
  }
  if (Close.isFileID())
    return inFile({Begin, End});

  // Up from the macros that the part is made of, to the body that holds the call.
  FileID Body = Sources.getFileID(Close);
  for (SourceLocation *Edge : {&Begin, &End})
    while (Edge->isMacroID() && Sources.getFileID(*Edge) != Body) {
      CharSourceRange Use = Sources.getImmediateExpansionRange(*Edge);
      if (Sources.isMacroArgExpansion(*Edge) && Sources.getFileID(Use.getBegin()) == Body)
        return Macros.repeatsArguments(Close) ? CharSourceRange() : inFile(Tokens);
      *Edge = Edge == &Begin ? Use.getBegin() : Use.getEnd();
    }
  if (Begin.isFileID() || End.isFileID() || Sources.isInSystemMacro(Close))
    return {};
  EditsMacro = true;
  return inFile({Sources.getSpellingLoc(Begin), Sources.getSpellingLoc(End)});
}

Fix &Fix::replacePart(const CallExpr &Call, SourceRange Tokens, const Twine &Text) {
  CharSourceRange Range = partOf(Call, Tokens);
  add(Range.getBegin(), Range.getEnd(), Text.str());
  return *this;
}

Fix &Fix::wrapPart(const CallExpr &Call, SourceRange Tokens, const Twine &Before,
                   const Twine &After) {
  StringRef Old =
      Lexer::getSourceText(partOf(Call, Tokens), Context.getSourceManager(), Context.getLangOpts());
  return replacePart(Call, Tokens, Before + Old + After);
}

Fix &Fix::insertBefore(const Stmt &Next, const Twine &Text, bool OnOwnLine) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation First = Next.getBeginLoc();
  if (!First.isFileID())
    return abandon(), *this;
  auto [File, Offset] = Sources.getDecomposedLoc(First);
  StringRef Buffer = Sources.getBufferData(File), Before = Buffer.take_front(Offset);
  StringRef Indent = Before.substr(Before.rfind('\n') + 1);
  std::string Gap = OnOwnLine && Indent.trim().empty() ? (Buffer.detectEOL() + Indent).str() : " ";
  return replace(First,
                 Text + Gap + Lexer::getSourceText(inFile(First), Sources, Context.getLangOpts()));
}

Fix &Fix::replaceToken(SourceLocation Token, const Twine &Text) {
  CharSourceRange Range = inFile(Context.getSourceManager().getSpellingLoc(Token));
  add(Range.getBegin(), Range.getEnd(), Text.str());
  return *this;
}

} // namespace wavefold
