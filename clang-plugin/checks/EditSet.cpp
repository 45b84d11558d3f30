#include "clang-plugin/checks/EditSet.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavefold {
namespace {

/// Finds the place for an #include that covers the uses from First to Last: at file scope, after
/// the leading includes of the innermost #if branch that holds them all. A header's guard is such
/// a branch, and so is the `#ifdef __HIPCC__` that keeps other compilers out.
class IncludePlacer {
public:
  IncludePlacer(StringRef Source, unsigned First, unsigned Last)
      : Source(Source), First(First), Last(Last),
        Tokens(SourceLocation(), Language, Source.begin(), Source.begin(), Source.end()) {
    Tokens.SetCommentRetentionState(true);
  }

  /// Nothing if the header is already included.
  std::optional<unsigned> find() {
    Branches.push_back({Source.starts_with("\xEF\xBB\xBF") ? 3u : 0u});
    next();
    // A file with no directive keeps its licence on top.
    for (; Current.is(tok::comment); next())
      if (StringRef After = Source.substr(endOfLine());
          After.starts_with("\n") || After.starts_with("\r\n"))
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

  void readCode() {
    if (Current.isNot(tok::comment)) {
      Depth += Current.is(tok::l_brace) - Current.is(tok::r_brace);
      BetweenDeclarations = Depth == 0 && Current.isOneOf(tok::semi, tok::r_brace);
      for (Branch &Open : Branches)
        Open.HasCode = true;
    }
    next();
  }

  void readDirective() {
    unsigned Begin = endOffset(), End = endOfLine();
    for (next(); Current.isNot(tok::eof) && !Current.isAtStartOfLine(); next())
      End = endOfLine();
    if (End > Last)
      return;
    StringRef Text = Source.slice(Begin, End).ltrim();
    std::optional<unsigned> After;
    if (End <= First && BetweenDeclarations)
      After = End;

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
  bool BetweenDeclarations = true;
};

} // namespace

std::optional<std::vector<TextEdit>> EditSet::add(ArrayRef<TextEdit> Fix) {
  std::vector<TextEdit> New;
  for (const TextEdit &Change : Fix) {
    auto After = ByOffset.lower_bound(Change.End);
    const TextEdit *Before = After == ByOffset.begin() ? nullptr : &std::prev(After)->second;
    if (!Before || Before->End <= Change.Begin)
      New.push_back(Change);
    else if (Before->Begin > Change.Begin || Before->End < Change.End)
      return std::nullopt;
  }
  for (const TextEdit &Change : New)
    ByOffset.emplace(Change.Begin, Change);
  return New;
}

std::optional<TextEdit> EditSet::missingInclude(StringRef Source) const {
  SmallVector<unsigned> Uses;
  for (const auto &[Offset, Change] : ByOffset)
    if (StringRef(Change.Text).contains_insensitive("wavefold"))
      Uses.push_back(Offset);
  std::optional<unsigned> Place =
      Uses.empty() ? std::nullopt : IncludePlacer(Source, Uses.front(), Uses.back()).find();
  if (!Place)
    return std::nullopt;
  return TextEdit{*Place, *Place, ("#include <wavefold/wave.hpp>" + Source.detectEOL()).str()};
}

std::vector<TextEdit> EditSet::finish(StringRef Source) const {
  std::vector<TextEdit> All;
  if (std::optional<TextEdit> Include = missingInclude(Source))
    All.push_back(*Include);
  llvm::append_range(All, llvm::make_second_range(ByOffset));
  llvm::sort(All, [](const TextEdit &A, const TextEdit &B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  });
  return All;
}

} // namespace wavefold
