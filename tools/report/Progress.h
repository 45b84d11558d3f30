// Says on standard error how far a long report is, in whole lines, which suit a log too.
#pragma once

#include "llvm/ADT/Twine.h"
#include <chrono>
#include <mutex>

namespace wavefold::report {

class Progress {
public:
  /// With \p ListsEachJob, no job ends without a line.
  Progress(size_t Jobs, bool ListsEachJob) : Jobs(Jobs), ListsEachJob(ListsEachJob) {}

  /// These print only if the last line is some seconds old. Any thread may call them.
  void note(const llvm::Twine &Doing) { print(Doing, false); }
  void finish(const llvm::Twine &Job) { print(Job, true); }

private:
  void print(const llvm::Twine &Text, bool EndsJob);

  const size_t Jobs;
  const bool ListsEachJob;
  std::mutex Lock;
  size_t Done = 0;
  std::chrono::steady_clock::time_point LastLine = std::chrono::steady_clock::now();
};

} // namespace wavefold::report
