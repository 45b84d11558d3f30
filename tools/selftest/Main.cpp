// wavefold-selftest: checks that an installation works with the user's own compiler.
#include "tools/selftest/Trial.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <deque>

using namespace llvm;
using namespace wavefold::selftest;

namespace {

cl::OptionCategory Category("wavefold-selftest options");
cl::opt<std::string> Clang("clang", cl::init(WAVEFOLD_CLANG), cl::value_desc("program"),
                           cl::desc("The compiler to check (default: the one built for)"),
                           cl::cat(Category));
cl::list<std::string> Only(cl::Positional, cl::desc("[RULE or FAULT ...]"), cl::cat(Category));

struct Subject {
  StringLiteral Id, Name;
  /// For a fault of LLVM's: the Id of the rule that shields it.
  StringLiteral Shield = "";
};

constexpr Subject Subjects[] = {
#define WAVEFOLD_RULE(Id, Name, Kind, Summary) {#Id, Name},
#include "lowering/Rules.def"
#define WAVEFOLD_FAULT(Name, Shield, ...) {Name, Name, #Shield},
#include "backend-passes/Faults.def"
};

/// A shield needs no kernel of its own: it has one for each of its faults.
bool isShield(const Subject &Rule) {
  return any_of(Subjects, [&](const Subject &Fault) { return Fault.Shield == Rule.Id; });
}

bool isChosen(const Subject &S) {
  return Only.empty() || any_of(Subjects, [&](const Subject &Named) {
           return is_contained(Only, Named.Name) && (&Named == &S || Named.Id == S.Shield);
         });
}

class Checks {
public:
  explicit Checks(Installation With) : With(std::move(With)) {}

  void add(const Subject &S) {
    bool IsRule = S.Shield.empty();
    std::string Stem =
        With.samples() + (IsRule ? "/tests/rules/" : "/tests/shields/") + S.Name.str();
    const Sample &Kernel = Samples.emplace_back(Sample::find(Stem));
    if (any_of(Kernel.numbers("From"), [](uint32_t First) { return LLVM_VERSION_MAJOR < First; }))
      return;
    ++(IsRule ? Rules : Faults);
    if (Kernel.field("GPU").empty())
      fail(S.Name, "there is no kernel with a GPU line in " + Kernel.Path);
    for (StringRef Gpu : Kernel.gpus())
      for (auto Mode : {Trial::Default, Trial::LinkTime})
        Trials.push_back({With, Kernel, Gpu.str(), Mode, IsRule ? " " + S.Name.str() + ": " : ""});
  }

  /// Returns whether all passed.
  bool run() {
    std::vector<std::string> Problems(Trials.size());
    parallelFor(0, Trials.size(),
                [&](size_t Index) { Problems[Index] = toString(Trials[Index].run()); });
    for (auto [Each, Problem] : zip(Trials, Problems))
      if (!Problem.empty())
        fail(sys::path::stem(Each.Kernel.Path) + " on " + Each.Gpu +
                 (Each.Mode == Trial::LinkTime ? ", link-time mode" : ", default mode"),
             Problem);
    outs() << "rules: " << Rules << ", shielded faults: " << Faults << ", builds: " << Trials.size()
           << "; " << (Failures ? utostr(Failures) + " FAILED" : "all passed") << "\n";
    return Failures == 0;
  }

private:
  void fail(const Twine &What, const Twine &Why) {
    ++Failures;
    outs() << "FAILED " << What << ": " << Why << "\n";
  }

  Installation With;
  std::deque<Sample> Samples;
  std::vector<Trial> Trials;
  unsigned Rules = 0, Faults = 0, Failures = 0;
};

} // namespace

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Count, Arguments,
      "Compiles a kernel for each of wavefold's rules and shields, in the default and the "
      "link-time\n"
      "mode, and runs it on an emulator. It needs neither HIP nor a GPU.\n");
  ExitOnError Check("wavefold-selftest: error: ", 2);
  for (const std::string &Name : Only)
    if (none_of(Subjects, [&](const Subject &S) { return S.Name == Name; }))
      Check(createStringError("there is no rule or fault '" + Name + "'"));
  ErrorOr<std::string> Compiler = sys::findProgramByName(Clang);
  if (!Compiler)
    Check(createStringError("cannot find the compiler '" + Clang + "'; name yours with --clang"));

  std::string Self = sys::fs::getMainExecutable(Arguments[0], &Category);
  Installation With = {*Compiler, sys::path::parent_path(sys::path::parent_path(Self)).str()};
  std::string Version = Check(outputOf({With.Clang, "--version"}));
  outs() << "wavefold " WAVEFOLD_VERSION " for LLVM " LLVM_VERSION_STRING ", in " << With.Prefix
         << "\n"
         << With.Clang << ": " << StringRef(Version).split('\n').first << "\n";
  outs().flush();
  // One message is enough for a compiler that cannot load the plugin at all.
  Check(outputOf({With.Clang, With.configFlag(), "-fsyntax-only", "-xc", "-"}));

  Checks All(With);
  for (const Subject &S : Subjects)
    if (isChosen(S) && !isShield(S))
      All.add(S);
  return All.run() ? 0 : 1;
}
