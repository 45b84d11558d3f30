// Whether one trial build of a function is dearer than another, and in what.
#pragma once

#include "backend-passes/trial/TrialBuild.h"

namespace wavefold {

struct Loss {
  /// Completes "the rewrites would". Empty if nothing is lost.
  std::string Text;
  bool IsOfRegisters = false;

  explicit operator bool() const { return !Text.empty(); }
};

Loss lossOfRegisters(const TrialFigures &Stock, const TrialFigures &Ours);
/// \p MovesLanes says whether moves between lanes have replaced shuffles.
Loss lossOfCycles(const assembly::Estimate &Stock, const assembly::Estimate &Ours, bool MovesLanes);

} // namespace wavefold
