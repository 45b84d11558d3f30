#include "clang-plugin/checks/IncludePlace.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavefold {
namespace {

class IncludePlacer {
public:
  IncludePlacer(StringRef Source, unsigned First, unsigned Last)
      : Source(Source), First(First), Last(Last),
        Tokens(SourceLocation(), Language, Source.begin(), Source.begin(), Source.end()) {
    Tokens.SetCommentRetentionState(true);
  }

  std::optional<unsigned> find() {
    Branches.push_back({Source.starts_with("\xEF\xBB\xBF") ? 3u : 0u});
    next();
    // A file with no directive keeps its licence on top.
    for (; Current.is(tok::comment); next())
      if (isBlank(endOffset()) && isBlank(endOfLine()))
        Branches.back().Place = endOfLine();

    while (Current.isNot(tok::eof) && offset() <= Last) {
      if (Current.is(tok::hash) && Current.isAtStartOfLine())
        readDirective();
      else
        readCode();
    }
    if (llvm::any_of(Branches, [](const Branch &Open) { return Open.HasHeader; }))
      return std::nullopt;
    return llvm::find_if(llvm::reverse(Branches), [](const Branch &Open) { return Open.Place; })
        ->Place;
  }

private:
  struct Branch {
    std::optional<unsigned> Place;
    bool HasCode = false, HasInclude = false, HasHeader = false;
  };

  void next() { Tokens.LexFromRawLexer(Current); }
  unsigned endOffset() const { return Tokens.getBufferLocation() - Source.begin(); }
  unsigned offset() const { return endOffset() - Current.getLength(); }
  unsigned endOfLine() const {
    return std::min(Source.find('\n', endOffset()), Source.size() - 1) + 1;
  }
  /// Whether the line is empty from \p Offset on.
  bool isBlank(unsigned Offset) const {
    return Source.substr(Offset).ltrim(" \t\r").starts_with("\n");
  }

  void readCode() {
    if (Current.isNot(tok::comment)) {
      Depth += Current.is(tok::l_brace) - Current.is(tok::r_brace);
      // As in BEGIN_LIBRARY_NAMESPACE, whose brace the text does not show.
      MayBeInNamespace |=
          Current.is(tok::raw_identifier) && Current.getRawIdentifier().contains("NAMESPACE");
      BetweenDeclarations =
          Depth == 0 && !MayBeInNamespace && Current.isOneOf(tok::semi, tok::r_brace);
      for (Branch &Open : Branches)
        Open.HasCode = true;
    }
    next();
  }

  void readDirective() {
    unsigned Begin = endOffset(), End = endOfLine();
    for (next(); Current.isNot(tok::eof) && !Current.isAtStartOfLine(); next())
      End = endOfLine();
    StringRef Text = Source.slice(Begin, End).ltrim();
    std::optional<unsigned> After;
    if (End <= First && BetweenDeclarations)
      After = End;

    // A use in the condition of an #elif is outside the branch before it.
    bool Continues = Text.starts_with("el");
    if ((Continues || Text.starts_with("endif")) && Branches.size() > 1)
      Branches.pop_back();
    if (Continues || Text.starts_with("if"))
      return Branches.push_back({After});

    Branch &Open = Branches.back();
    bool IsInclude = Text.starts_with("include");
    Open.HasHeader |= IsInclude && End <= First && Text.contains("wavefold/wave.hpp");
    // `#pragma once` and a guard's #define come before it.
    bool IsOpening =
        !Open.HasInclude && Open.Place &&
        (Text.starts_with("pragma once") ||
         (Branches.size() > 1 && Text.starts_with("define") && *Open.Place + 1 == Begin));
    if (After && !Open.HasCode && (IsInclude || IsOpening))
      Open.Place = After;
    Open.HasInclude |= IsInclude;
  }

  StringRef Source;
  unsigned First, Last;
  LangOptions Language = [] {
    LangOptions Options;
    Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
    Options.LineComment = Options.RawStringLiterals = true;
    return Options;
  }();
  Lexer Tokens;
  Token Current;
  SmallVector<Branch> Branches;
  int Depth = 0;
  bool BetweenDeclarations = true, MayBeInNamespace = false;
};

} // namespace

std::optional<unsigned> includePlace(StringRef Source, unsigned First, unsigned Last) {
  return IncludePlacer(Source, First, Last).find();
}

} // namespace wavefold
