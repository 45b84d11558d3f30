#include "tools/rewrite/Output.h"

#include "tools/OutputFile.h"
#include "clang/Tooling/ReplacementsYaml.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr unsigned ContextLines = 3;

/// Whole lines of the old text, and the edits in them.
struct Change {
  size_t Begin, End;
  std::vector<TextEdit> Edits;
};

size_t lineStart(StringRef Text, size_t Offset) { return Text.rfind('\n', Offset) + 1; }
size_t lineEnd(StringRef Text, size_t Offset) {
  return std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
}

std::vector<Change> changedLines(StringRef Text, ArrayRef<TextEdit> Edits) {
  std::vector<Change> Changes;
  for (TextEdit Edit : Edits) {
    size_t Begin = lineStart(Text, Edit.Begin);
    bool AddsLines = Begin == Edit.End && StringRef(Edit.Text).ends_with("\n");
    if (Changes.empty() || Changes.back().End < Begin)
      Changes.push_back({Begin, Begin, {}});
    Change &Last = Changes.back();
    Last.End = AddsLines ? Begin : lineEnd(Text, Edit.End);
    Edit.Begin -= Last.Begin;
    Edit.End -= Last.Begin;
    Last.Edits.push_back(std::move(Edit));
  }
  return Changes;
}

/// Gives the number of lines.
unsigned appendLines(std::string &Hunk, char Mark, StringRef Lines) {
  unsigned Count = 0;
  for (; !Lines.empty(); ++Count) {
    StringRef Line = Lines.take_front(lineEnd(Lines, 0));
    Hunk += Mark + Line.str() + (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
    Lines = Lines.drop_front(Line.size());
  }
  return Count;
}

/// With the quotes and escapes that git and patch read.
std::string diffName(StringRef Side, StringRef Path) {
  std::string Name = Side.str() + StringRef(displayName(Path)).ltrim('/').str();
  if (StringRef(Name).find_first_of("\t\n\"\\") == StringRef::npos)
    return Name + (StringRef(Name).contains(' ') ? "\t" : "");
  std::string Quoted = "\"";
  raw_string_ostream(Quoted).write_escaped(Name) << '"';
  return Quoted;
}

clang::tooling::Replacement asReplacement(StringRef Path, const TextEdit &Edit) {
  return {Path, Edit.Begin, Edit.End - Edit.Begin, Edit.Text};
}

} // namespace

std::string applyEdits(StringRef Text, ArrayRef<TextEdit> Edits) {
  clang::tooling::Replacements All;
  for (const TextEdit &Edit : Edits)
    cantFail(All.add(asReplacement("file", Edit)));
  return cantFail(clang::tooling::applyAllReplacements(Text, All));
}

std::string displayName(StringRef Path) {
  SmallString<256> Here;
  if (!sys::fs::real_path(".", Here))
    Path.consume_front((Here + "/").str());
  return Path.str();
}

void printDiff(raw_ostream &Out, StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits) {
  Out << "--- " << diffName("a/", Path) << "\n+++ " << diffName("b/", Path) << '\n';
  std::vector<Change> Changes = changedLines(Text, Edits);
  size_t Done = 0;
  unsigned OldLine = 1, NewLine = 1;
  for (auto Next = Changes.begin(); Next != Changes.end();) {
    size_t Begin = Next->Begin;
    for (unsigned Line = 0; Line < ContextLines && Begin > 0; ++Line)
      Begin = lineStart(Text, Begin - 1);
    unsigned Skipped = Text.slice(Done, Begin).count('\n'), Same = 0, Removed = 0, Added = 0;

    std::string Hunk;
    Done = Begin;
    do {
      StringRef Old = Text.slice(Next->Begin, Next->End);
      Same += appendLines(Hunk, ' ', Text.slice(Done, Next->Begin));
      Removed += appendLines(Hunk, '-', Old);
      Added += appendLines(Hunk, '+', applyEdits(Old, Next->Edits));
      Done = (Next++)->End;
    } while (Next != Changes.end() &&
             Text.slice(Done, Next->Begin).count('\n') <= 2 * ContextLines);
    for (unsigned Line = 0; Line < ContextLines; ++Line, Done = lineEnd(Text, Done))
      Same += appendLines(Hunk, ' ', Text.slice(Done, lineEnd(Text, Done)));

    Out << "@@ -" << OldLine + Skipped << ',' << Same + Removed << " +" << NewLine + Skipped << ','
        << Same + Added << " @@\n"
        << Hunk;
    OldLine += Skipped + Same + Removed;
    NewLine += Skipped + Same + Added;
  }
}

void printWarnings(raw_ostream &Out, StringRef Path, const SourceFile &File) {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(File.Text, displayName(Path)), SMLoc());
  for (const auto &[Place, Found] : File.Warnings)
    Sources.PrintMessage(Out, SMLoc::getFromPointer(File.Text.data() + Place.first),
                         SourceMgr::DK_Warning,
                         Found.Message +
                             (Found.IsWithheld      ? " (edit not applied) ["
                              : Found.Edits.empty() ? " (no safe edit) ["
                                                    : " [") +
                             infoOf(Place.second).tag() + "]");
}

Error exportEdits(StringRef YamlPath,
                  const std::map<std::string, std::vector<TextEdit>> &EditsByPath) {
  clang::tooling::TranslationUnitReplacements All;
  for (const auto &[Path, Edits] : EditsByPath)
    for (const TextEdit &Edit : Edits) {
      // The YAML writer would cut the text short.
      if (!json::isUTF8(Path) || !json::isUTF8(Edit.Text))
        return createStringError("YAML cannot hold the edits to '" + Path +
                                 "': its name or a comment inside an edit is not UTF-8; use --fix");
      All.Replacements.push_back(asReplacement(Path, Edit));
    }
  return writeOutput(YamlPath, [&](raw_ostream &Out) {
    yaml::Output Yaml(Out);
    Yaml << All;
  });
}

} // namespace wavefold
