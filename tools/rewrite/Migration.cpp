#include "tools/rewrite/Migration.h"

#include "tools/HipCommand.h"
#include "tools/rewrite/Output.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace wavefold {
namespace {

std::string realPathOf(const CompileCommand &Unit) {
  std::string Path = pathFrom(Unit.Directory, Unit.Filename);
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path : Real.str().str();
}

std::vector<TextEdit> combineFixes(SourceFile &File) {
  // A bug's fix goes before a new spelling of the bug, and an outer expression before its parts.
  std::multimap<std::pair<CheckGroup, unsigned>, Warning *> Fixes;
  for (auto &[Place, Found] : File.Warnings)
    if (!Found.Edits.empty())
      Fixes.emplace(std::pair(infoOf(Place.second).Group, Found.Edits.front().Begin), &Found);
  EditSet Edits;
  for (Warning *Found : make_second_range(Fixes))
    if (!Edits.add(Found->Edits))
      Found->Edits.clear();
  return Edits.finish(File.Text);
}

class Planner {
public:
  Planner(ArrayRef<CompileCommand> Units, const Migration::Settings &Chosen)
      : Units(Units), Chosen(Chosen), Scans(Units.size()) {}

  Migration run() {
    forEach("reading", to_vector(seq(Units.size())),
            [&](size_t Unit) { Scans[Unit] = scan(Units[Unit], Chosen.Checks); });
    mergeScans();
    for (auto &[Path, File] : Result.Files)
      if (std::vector<TextEdit> Edits = combineFixes(File); !Edits.empty())
        Result.Edits[Path] = std::move(Edits);
    for (size_t Unit : seq(Units.size())) {
      append_range(Result.Inputs, make_second_range(Scans[Unit].Inputs));
      append_range(Result.Inputs, filesNamedBy(Units[Unit]));
      if (Scans[Unit].MayBeMended) {
        NeedEdits.insert(Unit);
      } else if (!Scans[Unit].Errors.empty()) {
        fail(Unit, Scans[Unit].Errors, "does not parse");
        leaveAlone(realPathOf(Units[Unit]));
        Scans[Unit].Inputs.clear();
      }
    }
    // Without one file's edits, the rest are a new combination.
    while (!verifyEdits())
      ;
    return std::move(Result);
  }

private:
  void forEach(StringRef Activity, ArrayRef<size_t> Some, function_ref<void(size_t)> Work) const {
    DefaultThreadPool Threads(hardware_concurrency(Chosen.Jobs));
    std::mutex Printing;
    size_t Started = 0;
    for (size_t Unit : Some)
      Threads.async([&, Unit] {
        if (Chosen.ShowsProgress) {
          std::lock_guard Lock(Printing);
          errs() << '[' << ++Started << '/' << Some.size() << "] " << Activity << ' '
                 << displayName(realPathOf(Units[Unit])) << '\n';
        }
        Work(Unit);
      });
    Threads.wait();
  }

  void mergeScans() {
    for (auto [Unit, Read] : zip(Units, Scans))
      for (auto &[Path, File] : Read.Files) {
        if (Path != realPathOf(Unit) && !Chosen.Headers.match(Path))
          continue;
        SourceFile &Merged = Result.Files[Path];
        if (Merged.Warnings.empty())
          Merged.Text = std::move(File.Text);
        for (const auto &[Place, Found] : File.Warnings)
          Merged.add(Place, Found);
      }
  }

  /// Drops the edits to all that a unit reads, if it would not parse. True if it drops none.
  bool verifyEdits() {
    std::map<std::string, std::string> NewTexts;
    std::map<size_t, std::vector<std::string>> EditedInputs;
    for (const auto &[Path, Edits] : Result.Edits) {
      NewTexts[Path] = applyEdits(Result.Files[Path].Text, Edits);
      if (sys::fs::UniqueID File; !sys::fs::getUniqueID(Path, File))
        for (size_t Unit : seq(Units.size()))
          if (Scans[Unit].Inputs.count(File))
            EditedInputs[Unit].push_back(Path);
    }

    for (size_t Unit : NeedEdits)
      EditedInputs.try_emplace(Unit);

    std::vector<std::string> Errors(Units.size());
    forEach("verifying", to_vector(make_first_range(EditedInputs)), [&](size_t Unit) {
      Errors[Unit] = errorsAfterEdits(Units[Unit], Scans[Unit], NewTexts);
    });
    for (const auto &[Unit, Paths] : EditedInputs)
      if (!Errors[Unit].empty()) {
        fail(Unit, Errors[Unit],
             NeedEdits.erase(Unit) ? "has errors that no safe edit mends"
                                   : "would not parse after the edits to it and its headers");
        for (const std::string &Path : Paths)
          leaveAlone(Path);
      }
    return Result.Edits.size() == NewTexts.size();
  }

  void fail(size_t Unit, StringRef Errors, StringRef Problem) {
    errs() << Errors;
    WithColor::error(errs(), "wavefold-rewrite") << "'" << displayName(realPathOf(Units[Unit]))
                                                 << "' " << Problem << ", and is left alone\n";
    Result.Failed = true;
  }

  void leaveAlone(const std::string &Path) {
    if (Result.Edits.erase(Path))
      for (Warning &Found : make_second_range(Result.Files[Path].Warnings))
        Found.IsWithheld = !std::exchange(Found.Edits, {}).empty();
  }

  ArrayRef<CompileCommand> Units;
  const Migration::Settings &Chosen;
  std::vector<Scan> Scans;
  /// The units that parse only once they are edited, and have not failed yet.
  std::set<size_t> NeedEdits;
  Migration Result;
};

} // namespace

Migration Migration::plan(ArrayRef<CompileCommand> Units, const Settings &Chosen) {
  return Planner(Units, Chosen).run();
}

} // namespace wavefold
