// One launch of one build on made-up inputs.
#pragma once

#include "executor/launch/Blocks.h"
#include "tools/report/run/Launches.h"

namespace wavefold::run {

/// A code object, with its symbols in the order of their places.
struct Build {
  explicit Build(executor::CodeObject Loaded);
  /// Whether \p Word is an address in it. Those differ from build to build.
  bool holds(uint64_t Word) const;

  executor::CodeObject Code;
  std::map<uint64_t, llvm::StringRef> Symbols;
};

struct Execution {
  static Execution of(const Build &Which, const executor::Kernel &Entry,
                      const PlannedLaunch &Planned, Inputs &Data, uint64_t StepLimit,
                      const executor::RunOptions &Options = {});

  std::optional<executor::Fault> Stopped;
  executor::Counts Executed;
  struct WrittenPage {
    PageBytes Before, After;
  };
  std::map<Place, WrittenPage> Written;
};

} // namespace wavefold::run
