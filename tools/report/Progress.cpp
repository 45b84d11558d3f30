#include "tools/report/Progress.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavefold::report {

void Progress::print(const Twine &Text, bool EndsJob) {
  std::lock_guard Guard(Lock);
  Done += EndsJob;
  auto Now = std::chrono::steady_clock::now();
  if (Now - LastLine < std::chrono::seconds(10) && !(EndsJob && ListsEachJob))
    return;
  LastLine = Now;
  errs() << ("wavefold-report: [" + Twine(Done) + "/" + Twine(Jobs) + "] " + Text + "\n").str();
}

} // namespace wavefold::report
