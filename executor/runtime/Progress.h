// Shows on a terminal how far a long run is.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <chrono>
#include <string>

namespace wavefold::runtime {

class Progress {
public:
  /// Replaces the last line of the terminal now and then.
  void update(llvm::function_ref<std::string()> Describe);
  /// Frees that line for the program. A run of many short launches leaves a line now and then.
  void endLaunch(llvm::function_ref<std::string()> Describe);
  void clear();

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point LastShown = Clock::now(), LastEnd = LastShown;
  bool IsShown = false;
};

} // namespace wavefold::runtime
