#include "tools/verify/Judge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <csignal>

using namespace llvm;
using namespace wavefold::runtime;

namespace wavefold::verify {

/// The status with which the dynamic loader ends a program that lacks a library or a function.
constexpr int LoaderFailure = 127;

static std::string launches(uint64_t Count) {
  return utostr(Count) + (Count == 1 ? " launch" : " launches");
}

static std::string conclusionOf(const KernelFigures &Total, bool Compared) {
  if (Total.Launches == 0)
    return Total.UnfinishedLaunches ? "no launch ended" : "no kernel was run";
  if (Total.DifferingLaunches != 0)
    return "the builds differ in " + utostr(Total.DifferingLaunches) + " of " +
           utostr(Total.Launches) + " launches";
  if (Total.Races != 0)
    return utostr(Total.Races) + (Total.Races == 1 ? " race in " : " races in ") +
           launches(Total.Launches);
  if (Total.UncomparedLaunches != 0)
    return "no fault in " + launches(Total.Launches) + ", and no difference in the " +
           utostr(Total.Launches - Total.UncomparedLaunches) + " that are not of a loaded module";
  return (Compared ? "no fault and no difference in " : "no fault in ") + launches(Total.Launches) +
         (Total.UnfinishedLaunches ? " that ended" : "");
}

void judge(Results &Found, const Endings &Ends, bool Compared, raw_ostream &Out) {
  auto Fail = [&](Verdict Level, const std::string &Text) {
    Out << "wavefold-verify: error: " << Text << '\n';
    Found.Errors.push_back(Text);
    Found.Worst = std::max(Found.Worst, Level);
  };
  if (Found.Stopped) {
    Out << "wavefold-verify: the program was stopped at the error above\n";
    return;
  }
  KernelFigures Total;
  for (const auto &[Symbol, Kernel] : Found.Kernels) {
    Total += Kernel;
    if (Kernel.UnfinishedLaunches != 0)
      Fail(FoundFault, "'" + demangle(Symbol) + "' was still running when its process ended");
  }
  const Ending &End = Ends.Program;
  if (Total.ShortenedLaunches != 0)
    Out << "wavefold-verify: note: --max-blocks cut " << Total.ShortenedLaunches << " of "
        << Total.Launches << " launches short, so the program's own checks mean nothing; it "
        << End.str() << '\n';
  // A failed check exits, or aborts.
  auto HasFailed = [&](const Ending &How) {
    return !How.succeeded() &&
           (Total.ShortenedLaunches == 0 || (How.Signal != 0 && How.Signal != SIGABRT));
  };
  if (End.Status == LoaderFailure && (Found.Processes == 0 || Found.Exits < Found.Processes))
    Fail(CannotRun, "the program needs the function or the library named above, which is lacking");
  else if (Found.Processes == 0)
    Fail(CannotRun, "the program " + End.str() + " without using HIP's runtime");
  else if (HasFailed(End))
    Fail(FoundFault, "the program " + End.str());
  for (const auto &[Id, How] : Ends.Orphans)
    if (Found.ProcessIds.count(Id) && HasFailed(How))
      Fail(FoundFault, "process " + itostr(Id) + " of the program " + How.str());
  if (Ends.LeftSome)
    Fail(End.succeeded() ? CannotRun : FoundFault,
         "some processes of the program are still running");
  if (Total.Launches != 0 && Total.UncomparedLaunches == Total.Launches)
    Fail(CannotRun,
         "nothing was compared, as all kernels are from modules that the program loaded");
  Out << "wavefold-verify: " << conclusionOf(Total, Compared) << '\n';
}

} // namespace wavefold::verify
