// The figures that the report gives for one build of a function.
#pragma once

#include "isa/Listing.h"
#include <array>

namespace wavefold::report {

enum Metric {
  Vector,
  Scalar,
  Lds,
  Memory,
  Vgprs,
  Sgprs,
  Scratch,
  Occupancy,
  CodeBytes,
  Cost,
  Fallback,
  MetricCount
};

struct MetricInfo {
  llvm::StringLiteral Key, Heading;
};
inline constexpr MetricInfo Metrics[MetricCount] = {{"vector", "vector"},
                                                    {"scalar", "scalar"},
                                                    {"lds", "LDS"},
                                                    {"memory", "memory"},
                                                    {"vgprs", "VGPRs"},
                                                    {"sgprs", "SGPRs"},
                                                    {"scratch_bytes", "scratch"},
                                                    {"occupancy", "occupancy"},
                                                    {"code_bytes", "bytes"},
                                                    {"cost", "cost"},
                                                    {"fallback", "fallback"}};

/// The figures that count instructions. Only these have a meaningful sum.
inline constexpr Metric InstructionCounts[] = {Vector, Scalar, Lds, Memory, Cost};

/// Empty where the compiler leaves a figure to the linker, and for a function's occupancy.
using Figures = std::array<std::optional<uint64_t>, MetricCount>;

inline Figures noInstructions() {
  Figures Counts;
  for (Metric Which : InstructionCounts)
    Counts[Which] = 0;
  return Counts;
}

struct FunctionCode {
  FunctionCode() = default;
  explicit FunctionCode(assembly::ListedFunction Listed);

  bool IsKernel = false;
  Figures Whole = noInstructions();
  /// The part of InstructionCounts that lies in loops with no other loop inside.
  Figures InnerLoops = noInstructions();
  /// Labels, and instructions with an indent.
  std::vector<std::string> Lines;
};

/// Chooses Whole or InnerLoops.
using Scope = Figures FunctionCode::*;

} // namespace wavefold::report
