// The figures that the report gives for one build of a function.
#pragma once

#include "isa/Estimate.h"
#include "llvm/ADT/ArrayRef.h"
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
  Barriers,
  Latency,
  Issue,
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
                                                    {"fallback", "fallback"},
                                                    {"barriers", "barriers"},
                                                    {"latency_cycles", "latency"},
                                                    {"issue_cycles", "issue"}};

/// The figures that are also given for the innermost loops, and those that have a meaningful sum.
inline constexpr Metric InstructionCounts[] = {Vector, Scalar, Lds, Memory, Cost};
inline constexpr Metric Summable[] = {Vector, Scalar, Lds, Memory, Cost, Barriers, Latency, Issue};

/// Empty where the compiler leaves a figure to the linker, and for a function's occupancy.
using Figures = std::array<std::optional<uint64_t>, MetricCount>;

inline Figures zerosFor(llvm::ArrayRef<Metric> Given) {
  Figures Counts;
  for (Metric Which : Given)
    Counts[Which] = 0;
  return Counts;
}

struct FunctionCode {
  FunctionCode() = default;
  FunctionCode(assembly::ListedFunction Listed, const assembly::TimingModel &Gpu);

  bool IsKernel = false;
  Figures Whole = zerosFor(Summable);
  /// The part of InstructionCounts that lies in loops with no other loop inside.
  Figures InnerLoops = zerosFor(InstructionCounts);
  /// Labels, and instructions with an indent.
  std::vector<std::string> Lines;
};

/// Chooses Whole or InnerLoops.
using Scope = Figures FunctionCode::*;

} // namespace wavefold::report
