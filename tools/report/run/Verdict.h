// What running both builds of a kernel has shown.
#pragma once

#include "executor/state/Counts.h"

#include <set>
#include <string>

namespace wavefold::run {

struct Verdict {
  enum Kinds { Same, Differs, NotRun } Kind = NotRun;
  std::string Reason;

  /// The launches that ended and wrote something in both builds, and what those executed.
  unsigned Launches = 0;
  executor::Counts Stock = {}, Ours = {};
  /// Stock's and wavefold's estimates for those of them that started only full waves.
  std::array<assembly::Cycles, 2> InFullWaves = {};
  /// The share by which an estimate rose most in one of them, and which that was.
  double WorstRise = 0;
  std::string WorstLaunch = {};
  /// The instructions that only wavefold's build has, and how many of them those launches reached.
  unsigned Rewritten = 0, Reached = 0;
  /// The causes of the differences that the source leaves open.
  std::set<std::string> Open = {};
  /// For a difference: the rules that fired, and the command that shows it again.
  std::set<std::string> Rules = {};
  std::string Repeat = {};

  llvm::StringRef name() const {
    return Kind == Same ? "same" : Kind == Differs ? "differs" : "not run";
  }
};

} // namespace wavefold::run
