// Runs both builds of one kernel, launch after launch, until there is a verdict.
#pragma once

#include "tools/report/run/Execution.h"
#include "tools/report/run/Verdict.h"
#include "llvm/ADT/DenseSet.h"

namespace wavefold::run {

struct Builds {
  const Build &Stock, &Ours;
  const Signatures &Types;
  /// Stock builds in which unset variables hold zeros, and a pattern. Null if there are none.
  /// They take two more compiles, so they are asked for only after a difference.
  std::function<const Build *(bool WithPattern)> WithVariablesSet;
  /// What the flags allow the compiler.
  bool MayReorderFloats, AssumesFiniteFloats;
};

/// \p Reached gets the offsets of the instructions of wavefold's build that the compared launches ran.
Verdict runKernel(const Builds &Both, llvm::StringRef Symbol, uint64_t Seed,
                  llvm::DenseSet<uint64_t> &Reached);

} // namespace wavefold::run
