#include "clang-plugin/checks/NoLint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace wavefold {

ArrayRef<NoLint::Silence> NoLint::silencesIn(FileID File) {
  auto [Known, IsNew] = Files.try_emplace(File);
  std::vector<Silence> &Found = Known->second;
  if (!IsNew)
    return Found;

  constexpr StringRef Marker = "NOLINT";
  StringRef Text = Sources.getBufferData(File);
  SmallVector<Silence> Open;
  for (size_t At = Text.find(Marker); At != StringRef::npos; At = Text.find(Marker, At + 1)) {
    StringRef Rest = Text.substr(At + Marker.size());
    StringRef Kind = Rest.take_while(llvm::isAlpha);
    Rest = Rest.substr(Kind.size());
    StringRef Checks = Rest.consume_front("(")
                           ? Rest.take_until([](char C) { return C == ')' || C == '\n'; })
                           : "*";
    unsigned Line = Sources.getLineNumber(File, At);
    if (Kind.empty())
      Found.push_back({Line, Line, Checks});
    else if (Kind == "NEXTLINE")
      Found.push_back({Line + 1, Line + 1, Checks});
    else if (Kind == "BEGIN")
      Open.push_back({Line, Line, Checks});
    else if (Kind == "END" && !Open.empty())
      Found.push_back({Open.pop_back_val().FirstLine, Line, Checks});
  }
  return Found;
}

bool NoLint::covers(SourceLocation Where, StringRef Tag) {
  if (Where.isMacroID())
    return covers(Sources.getSpellingLoc(Where), Tag) ||
           covers(Sources.getImmediateExpansionRange(Where).getBegin(), Tag);

  auto Matches = [&](StringRef Glob) {
    auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(Glob.trim()));
    return Pattern && Pattern->match(Tag);
  };
  unsigned Line = Sources.getSpellingLineNumber(Where);
  return llvm::any_of(silencesIn(Sources.getFileID(Where)), [&](const Silence &Comment) {
    return Comment.FirstLine <= Line && Line <= Comment.LastLine &&
           llvm::any_of(llvm::split(Comment.Checks, ','), Matches);
  });
}

} // namespace wavefold
