// Generates code for kernels on trial. Only register allocation can tell what occupancy they get.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {
class Function;
} // namespace llvm

namespace wavefold {

/// How much more often than the code around it a loop's body is taken to run.
inline constexpr double LoopWeight = 8;

struct TrialFigures {
  /// Vector + 2 * (LDS + memory) instructions that a full wave runs, weighted by their loops.
  double Cost = 0;
  /// In waves. 0 where the code generator gives no number.
  uint64_t Occupancy = 0;
  uint64_t ScratchBytes = 0, LdsBytes = 0;
};

/// By name. The kernels lie in one module, which stays as it is. Empty if they do not compile.
llvm::StringMap<TrialFigures> buildOnTrial(llvm::ArrayRef<llvm::Function *> Kernels,
                                           llvm::CodeGenOptLevel Level);

} // namespace wavefold
