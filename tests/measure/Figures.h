// Builds the examples and rocPRIM's warp algorithms, runs them on the executor, and counts.
#pragma once

#include "tests/support/Compile.h"

namespace wavefold::test {

struct KernelFigures {
  std::string Name;
  /// Whether the result passed its check on the host.
  bool IsRight = false;
  executor::Counts Static, Executed;
  /// Occupancy is in waves per SIMD, as the compiler works it out. Scratch is in bytes per lane.
  unsigned Vgprs = 0, Occupancy = 0, Scratch = 0;
};

/// Every build gives the same kernels in the same order.
using Figures = std::vector<KernelFigures>;

llvm::Expected<Figures> measureExamples(const Build &How);

enum class RocPrimVersion { Shuffles, Dpp };
llvm::Expected<Figures> measureRocPrim(Build How, RocPrimVersion Version);

} // namespace wavefold::test
