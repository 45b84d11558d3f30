#include "tools/report/Plan.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace wavefold::report {

bool compiles(const CompileCommand &Command, StringRef File) {
  return sys::fs::equivalent(pathFrom(Command.Directory, Command.Filename), File);
}

bool buildsForGpu(const CompileCommand &Command) {
  Arguments Words = portableArguments(Command);
  auto Has = [&](StringRef Prefix) {
    return any_of(Words, [&](StringRef Word) { return Word.starts_with(Prefix); });
  };
  // OpenMP names its GPUs with the same flag.
  return declaresHip(Command) ||
         (Has("--offload-arch=") && (usesHipcc(Command) || !Has("-fopenmp")));
}

static bool loadsWavefold(StringRef Flag) {
  return (sys::path::filename(Flag).contains("wavefold-") && Flag.ends_with(".so")) ||
         (Flag.contains("wavefold/clang-") && Flag.ends_with(".cfg"));
}

/// These would put the generated code somewhere other than in the listing.
static bool defersCodeGeneration(StringRef Flag) {
  return is_contained({"-c", "-emit-llvm", "-fgpu-rdc", "--offload-new-driver", "--hip-link"},
                      Flag) ||
         Flag.starts_with("-flto") || Flag.starts_with("-foffload-lto") ||
         Flag.starts_with("-save-temps") || Flag.starts_with("--save-temps");
}

static bool disguisesPaths(StringRef Flag) {
  return Flag.starts_with("-fdebug-prefix-map=") || Flag.starts_with("-ffile-prefix-map=");
}

/// Whether \p Flag only passes on the word after it, and so goes when that word does.
static bool forwardsNextWord(StringRef Flag) {
  return is_contained({"--config", "-Xoffload-linker", "-Xclang"}, Flag) ||
         Flag.starts_with("-Xarch_");
}

Expected<std::vector<Job>> planJobs(const CompileCommand &Command, ArrayRef<std::string> Targets) {
  Job Base{Command.Directory, Command.Filename, "", {}};
  Arguments Words = portableArguments(Command);
  Base.IsOpenMP = is_contained(Words, "-fopenmp") && !declaresHip(Command) && !usesHipcc(Command) &&
                  sys::path::extension(Command.Filename) != ".cu";
  SetVector<StringRef> Gpus;
  for (StringRef Word : Words) {
    if (Word.consume_front("--offload-arch=")) {
      for (StringRef Gpu : split(Word, ','))
        Gpus.insert(Gpu);
    } else if (Word.consume_front("--no-offload-arch=")) {
      Gpus.remove_if([&](StringRef Gpu) { return Word == "all" || Word == Gpu; });
    } else if (!Base.Flags.empty() && Base.Flags.back() == "-Xarch_host") {
      Base.Flags.pop_back();
    } else if (loadsWavefold(Word) || defersCodeGeneration(Word) || disguisesPaths(Word)) {
      if (!Base.Flags.empty() && forwardsNextWord(Base.Flags.back()))
        Base.Flags.pop_back();
    } else if (!compiles(Command, pathFrom(Command.Directory, Word))) {
      Base.Flags.push_back(Word.str());
    }
  }
  // Other files may call this one's device functions.
  if (is_contained(Words, "-fgpu-rdc"))
    Base.Flags.insert(Base.Flags.end(), {"-mllvm", "-amdgpu-internalize-symbols=0"});
  if (!Targets.empty())
    Gpus = SetVector<StringRef>(Targets.begin(), Targets.end());
  if (Gpus.empty())
    return createStringError("no GPU is named for " + Command.Filename +
                             "; add --offload-arch=gfx942 or the like");

  std::vector<Job> Jobs(Gpus.size(), Base);
  for (auto [Planned, Gpu] : zip(Jobs, Gpus))
    Planned.Target = Gpu;
  return Jobs;
}

void dropRepeats(std::vector<Job> &Jobs) {
  using Subject = std::pair<std::string, std::string>;
  auto SubjectOf = [](const Job &J) { return Subject(pathFrom(J.Directory, J.File), J.Target); };
  std::set<Subject> Optimised;
  for (const Job &J : Jobs)
    if (J.isOptimised())
      Optimised.insert(SubjectOf(J));
  std::set<std::pair<Subject, Arguments>> Seen;
  erase_if(Jobs, [&](const Job &J) {
    return (!J.isOptimised() && Optimised.count(SubjectOf(J))) ||
           !Seen.emplace(SubjectOf(J), J.Flags).second;
  });
}

} // namespace wavefold::report
